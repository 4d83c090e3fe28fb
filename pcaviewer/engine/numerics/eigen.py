"""Every eigenvalue of a large symmetric matrix but only the leading eigenvectors, in under half the time of all.

scipy's own wrappers of these LAPACK routines hold the GIL, which would freeze the window. ctypes releases it.
"""

import ctypes

import numpy as np

from pcaviewer.base.arrays import Floats, Numbers

# Workspace for each row: enough for LAPACK to use its blocked algorithms.
_WORK_PER_ROW = 64


def leading_eigenvectors(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """As `numpy.linalg.eigh`, ascending, but with only the last `count` vectors."""
    n, room = len(symmetric), _WORK_PER_ROW * len(symmetric)
    reflectors, vectors = np.array(symmetric.T, order="F"), np.empty((n, count), order="F")
    diagonal, beside, factors, work = np.zeros(n), np.zeros(n), np.zeros(n), np.empty(room)
    # Near 1, so that the squares which LAPACK takes can neither overflow nor vanish.
    size = float(reflectors.diagonal().max())
    reflectors /= size
    _lapack("dsytrd", b"L", n, reflectors, n, diagonal, beside, factors, work, room)
    values = diagonal.copy()
    _lapack("dsterf", n, values, beside.copy())
    which = (0.0, 0.0, n - count + 1, n)
    found = (0, np.empty(n), vectors, n, count, np.zeros(2 * n, dtype=np.int64))
    room_for_integers = np.zeros(room, np.int64)
    try:
        _lapack("dstemr", b"V", b"I", n, diagonal, beside, *which, *found, 1, work, room, room_for_integers, room)
    except np.linalg.LinAlgError:
        # It can give up on many eigenvalues that are equal but for rounding, as in a designed experiment.
        return values * size, np.linalg.eigh(symmetric)[1][:, n - count :]
    _lapack("dormtr", b"L", b"L", b"N", n, count, reflectors, n, factors, vectors, n, work, room)
    return values * size, vectors


def _lapack(name: str, *arguments: bytes | float | Numbers) -> None:
    """Integers go as 64 bits. On little-endian processors that suits a LAPACK with 32-bit integers too."""
    from scipy import LowLevelCallable
    from scipy.linalg import cython_lapack

    routine = LowLevelCallable.from_cython(cython_lapack, name)
    unwrap = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = unwrap(("PyCapsule_GetPointer", ctypes.pythonapi))(routine.function, routine.signature.encode())
    status = np.zeros(1, dtype=np.int64)
    arrays = [*map(np.asarray, arguments), status]
    ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(address)(*(array.ctypes.data for array in arrays))
    if status[0]:
        raise np.linalg.LinAlgError(f"{name} failed with status {status[0]}")
