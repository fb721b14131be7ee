"""Plane geometry in feet. Nothing here knows the ordinance."""
