"""Moved to the gdal package."""

from .gdal.drivers import open_layers

__all__ = ["open_layers"]
