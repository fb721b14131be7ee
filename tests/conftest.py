import os

from hypothesis import HealthCheck, settings

os.environ["PROJ_NETWORK"] = "OFF"
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
