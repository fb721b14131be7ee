"""Moved to the gdal package."""

from .gdal.shapefile import projection_beside

__all__ = ["projection_beside"]
