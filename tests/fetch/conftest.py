import pytest
from services import Server

from stormwater_siting.fetch import web


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(web, "BACK_OFF_SECONDS", (0.01, 0.02))
    monkeypatch.setattr(web, "QUOTA_SECONDS", 0.03)
    with Server() as running:
        yield running
