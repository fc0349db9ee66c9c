"""Calls into the native build of the C++ core, so that training sees exactly the product's features."""

import ctypes
from ctypes import POINTER, c_char_p, c_float, c_int, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "models/shipped"
_Visit = ctypes.CFUNCTYPE(None, c_char_p, c_int, POINTER(c_int), POINTER(c_float))


class CoreError(Exception):
    pass


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(ROOT / "build/python/libmarrow.so"))


def _pointer(name: str, *arguments: object) -> c_void_p:
    function = _library()[f"marrow_{name}"]
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def call(function: str, **tensors: ArrayLike) -> dict[str, Array]:
    """Runs a function of wasm/bindings/python. Every array, indices included, crosses as float32."""
    library, request = _library(), _pointer("new")
    inputs = _pointer("tensors", request)
    for name, values in tensors.items():
        array = np.asarray(values, np.float32, order="C")
        shape = (c_int * array.ndim)(*array.shape)
        library.marrow_put(inputs, name.encode(), array.ndim, shape, c_void_p(array.ctypes.data))
    reply = _pointer("call", function.encode(), inputs)
    outputs: dict[str, Array] = {}

    def keep(name: bytes, rank: int, shape: Any, values: Any) -> None:
        sides = shape[:rank]
        flat = np.ctypeslib.as_array(values, [int(np.prod(sides))]) if all(sides) else np.zeros(0, np.float32)
        outputs[name.decode()] = flat.reshape(sides).copy()

    library.marrow_each(_pointer("tensors", reply), _Visit(keep))
    error = ctypes.string_at(_pointer("error", reply)).decode()
    library.marrow_free(request)
    library.marrow_free(reply)
    if error:
        raise CoreError(error)
    return outputs
