"""The types of shapes, and of the arrays that hold them and their measures."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

Geometry: TypeAlias = BaseGeometry
Geometries = NDArray[np.object_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def geometries(items: Iterable[Geometry | bytes | None]) -> Geometries:
    return np.fromiter(items, dtype=object)
