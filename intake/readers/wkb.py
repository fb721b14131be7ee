"""Rows with flat and finite geometry."""

from ..raw_layer import Rows
from ..spatial.repair import flat_and_finite


def decoded(rows: Rows, title: str) -> Rows:
    if rows.valid is None:
        rows.geometry = flat_and_finite(rows.geometry)
    return rows
