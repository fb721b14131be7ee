"""Moved to the gdal package."""

from .gdal.request import OpenRequest

__all__ = ["OpenRequest"]
