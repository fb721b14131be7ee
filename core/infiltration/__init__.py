"""What drains to a practice, what lies under it, and which way groundwater flows."""
