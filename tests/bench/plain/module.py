"""Builds a spec into a shared library with an installed warpwright, and launches its kernels on PyTorch's tensors."""

import ctypes
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import torch

Argument: TypeAlias = torch.Tensor | int | float

MAX_RANK = 8

# The values of ww_type in warpwright.h.
ELEMENT_TYPES = {torch.uint8: 3, torch.int32: 6, torch.float16: 10, torch.float32: 11, torch.float64: 12}


class RuntimeView(ctypes.Structure):
    """The ww_view of warpwright.h."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("label", ctypes.c_char_p),
        ("type", ctypes.c_uint32),
        ("layout", ctypes.c_int),
        ("rank", ctypes.c_int),
        ("extent", ctypes.c_int64 * MAX_RANK),
        ("stride", ctypes.c_int64 * MAX_RANK),
        ("space", ctypes.c_int),
        ("owns_data", ctypes.c_bool),
    )


def c_argument(argument: Argument) -> object:
    """Gives what a launcher takes for a tensor in C order, an int or a float."""
    if isinstance(argument, int):
        return ctypes.c_int(argument)
    if isinstance(argument, float):
        return ctypes.c_float(argument)
    view = RuntimeView()
    view.data = argument.data_ptr()
    view.type = ELEMENT_TYPES[argument.dtype]
    view.rank = argument.dim()
    for dimension, extent in enumerate(argument.shape):
        view.extent[dimension] = extent
        view.stride[dimension] = argument.stride(dimension)
    return ctypes.byref(view)


class Module:
    """The kernels of one spec, compiled for the GPU at hand."""

    def __init__(self, prefix: Path, spec: Path, folder: Path, flags: Sequence[str] = ()) -> None:
        """Generates the spec with these flags, and compiles it in `folder`."""
        libraries, library = prefix / "lib", folder / f"lib{spec.stem}.so"
        subprocess.run(
            [str(prefix / "bin" / "warpwright"), "generate", str(spec), "-o", str(folder), *flags], check=True
        )
        compiler = ["nvcc", "-O2", "-arch=native", "--shared", "--compiler-options=-fPIC", f"-I{prefix / 'include'}"]
        linker = [f"-L{libraries}", "-lwarpwright-cuda", f"--linker-options=-rpath={libraries}"]
        subprocess.run([*compiler, str(folder / f"{spec.stem}.cu"), *linker, "-o", str(library)], check=True)
        self._library = ctypes.CDLL(str(library))
        self._library.ww_error_message.restype = ctypes.c_char_p

    def bind(self, kernel: str, arguments: Sequence[Argument]) -> Callable[[], None]:
        """Gives a function that launches the kernel in the stream that is current now. The tensors must outlive it."""
        launcher = getattr(self._library, f"{kernel}_launch")
        converted = [ctypes.c_void_p(torch.cuda.current_stream().cuda_stream), *map(c_argument, arguments)]

        def launch() -> None:
            if launcher(*converted) != 0:
                raise RuntimeError(self._library.ww_error_message().decode())

        return launch
