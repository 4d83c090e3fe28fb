"""Calling scipy's LAPACK and BLAS through ctypes, since its own wrappers hold the GIL and would freeze the window."""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np

from pcaviewer.base.arrays import Ints, Numbers

_OF_BLAS = ("dsymm", "dtrmm", "dgemm", "dsyr2k")


@cache
def _routine(name: str) -> Callable[..., None]:
    from scipy import LowLevelCallable
    from scipy.linalg import cython_blas, cython_lapack

    routine = LowLevelCallable.from_cython(cython_blas if name in _OF_BLAS else cython_lapack, name)
    unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(routine.function, routine.signature.encode())
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * (routine.signature.count(",") + 1))(address)


def call(name: str, *arguments: bytes | float | Numbers, may_be_singular: bool = False) -> None:
    """Integers go as 64 bits. On little-endian processors that suits a LAPACK with 32-bit integers too."""
    status = np.zeros(1, dtype=np.int64)
    arrays = [*map(np.asarray, arguments), *([] if name in _OF_BLAS else [status])]
    _routine(name)(*(array.ctypes.data for array in arrays))
    if status[0] and not may_be_singular:
        raise np.linalg.LinAlgError(f"{name} failed with status {status[0]}")


def as_written(pivots: Ints) -> Ints:
    """No pivot is 0, so a last one that still is shows that LAPACK wrote 32 bits each."""
    return pivots if pivots[-1] else pivots.view(np.int32)[: len(pivots)]
