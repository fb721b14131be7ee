"""Coordinate systems, and turning what was drawn into valid geometry."""
