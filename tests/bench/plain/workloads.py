"""The data for each kernel of plain.lua, at any size, and the same computation in PyTorch."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from module import Argument
from torch import Tensor

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Problem:
    """One kernel's data."""

    arguments: list[Argument]  # of the kernel
    reference: Callable[..., Tensor]  # the same computation in PyTorch
    inputs: list[Argument]  # of the reference
    answer: Callable[[], Tensor]  # what the kernel has computed, in the reference's form
    counter: Tensor | None = None  # is zeroed as a part of each launch, as the reference has to
    extra_bytes: int = 0  # that the kernel must move, beyond those of its arguments
    is_ordered: bool = True
    can_compile: bool = True  # torch.compile has no kernel of its own for the others

    def least_bytes(self) -> int:
        """Gives what any kernel for this problem must read and write."""
        return self.extra_bytes + sum(int(each.nbytes) for each in self.arguments if isinstance(each, Tensor))


@dataclass(frozen=True)
class Workload:
    """A kernel with a shape of its main input."""

    kernel: str
    make: Callable[..., Problem]
    shape: Shape
    remark: str = ""

    def name(self) -> str:
        """Gives the label of its row."""
        return f"{self.kernel} {' x '.join(map(str, self.shape))} {self.remark}".strip()

    def shrunk(self, elements: int) -> "Workload":
        """Gives one with about that many elements. The longest extent gives way first, so short rows stay short."""
        shape = list(self.shape)
        while math.prod(shape) >= 2 * elements:
            shape[shape.index(max(shape))] //= 2
        shape[shape.index(max(shape))] = max(shape) * elements // math.prod(shape)
        return Workload(self.kernel, self.make, tuple(shape), self.remark)


def gaussian(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.randn(shape, dtype=dtype, device="cuda")


def zeros(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.zeros(shape, dtype=dtype, device="cuda")


def function_of(inputs: list[Argument], output: Tensor, reference: Callable[..., Tensor]) -> Problem:
    """Gives the problem of a kernel whose last argument is its only output."""
    return Problem([*inputs, output], reference, inputs, lambda: output)


def saxpy(length: int) -> Problem:
    x, y = gaussian(length), gaussian(length)
    return Problem([3.0, x, y], lambda x, y: torch.add(y, x, alpha=3), [x, y], lambda: y, extra_bytes=y.nbytes)


def gelu(length: int) -> Problem:
    x = gaussian(length, dtype=torch.float16)
    return function_of([x], torch.zeros_like(x), lambda x: torch.nn.functional.gelu(x, approximate="tanh"))


def threshold(n: int, m: int) -> Problem:
    x = torch.randint(0, 256, (n, m), dtype=torch.uint8, device="cuda")
    return function_of([x, 128], torch.zeros_like(x), lambda x, cut: x.gt(cut).byte().mul_(255))


def add_bias(n: int, m: int) -> Problem:
    x = gaussian(n, m, dtype=torch.float16)
    return function_of([x, gaussian(m, dtype=x.dtype)], torch.zeros_like(x), lambda x, offset: x + offset)


def heat(n: int, m: int) -> Problem:
    def reference(x: Tensor) -> Tensor:
        return (x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:]) / 4

    x, y = gaussian(n, m), zeros(n, m)
    return Problem([x, y], reference, [x], lambda: y[1:-1, 1:-1])


def transpose(n: int, m: int) -> Problem:
    return function_of([gaussian(n, m)], zeros(m, n), lambda x: x.mT.contiguous())


def channels_last(batch: int, depth: int, area: int) -> Problem:
    x = gaussian(batch, depth, area, dtype=torch.float16)
    return function_of([x], zeros(batch, area, depth, dtype=x.dtype), lambda x: x.mT.contiguous())


def take_rows(n: int, m: int) -> Problem:
    picks = torch.randperm(n, dtype=torch.int32, device="cuda")
    return function_of([picks, gaussian(n, m)], zeros(n, m), lambda picks, x: x[picks])


def row_sums(n: int, m: int) -> Problem:
    return function_of([gaussian(n, m)], zeros(n), lambda x: x.sum(dim=1))


def column_sums(n: int, m: int) -> Problem:
    return function_of([gaussian(n, m)], zeros(m), lambda x: x.sum(dim=0))


def gemv(n: int, m: int) -> Problem:
    matrix, x = gaussian(n, m, dtype=torch.float64), gaussian(m, dtype=torch.float64)
    return function_of([matrix, x], zeros(n, dtype=x.dtype), lambda matrix, x: torch.mv(matrix, x))


def softmax(n: int, m: int) -> Problem:
    return function_of([gaussian(n, m)], zeros(n, m), lambda x: torch.softmax(x, dim=1))


def rms_norm(n: int, m: int) -> Problem:
    def reference(x: Tensor, gain: Tensor) -> Tensor:
        return torch.nn.functional.rms_norm(x, (m,), gain, eps=1e-6)

    x = gaussian(n, m, dtype=torch.float16)
    return function_of([x, gaussian(m, dtype=x.dtype)], torch.zeros_like(x), reference)


def spmv(lengths: Tensor) -> Problem:
    """Gives a square matrix with rows of these lengths, whose entries lie within 250 columns of the diagonal."""
    n = lengths.numel()
    first = zeros(n + 1, dtype=torch.int32)
    first[1:] = torch.cumsum(lengths, dim=0)
    rows = torch.arange(n, device="cuda").repeat_interleave(lengths)
    places = torch.remainder(rows + torch.randint(-250, 250, rows.shape, device="cuda"), n)
    places = places[torch.argsort(rows * n + places)].to(torch.int32)
    weight, x, y = gaussian(rows.numel(), dtype=torch.float64), gaussian(n, dtype=torch.float64), zeros(n).double()
    matrix = torch.sparse_csr_tensor(first, places, weight, size=(n, n))
    return Problem([first, places, weight, x, y], torch.mv, [matrix, x], lambda: y, can_compile=False)


def even_spmv(n: int, length: int) -> Problem:
    return spmv(torch.full((n,), length, device="cuda"))


def power_law_spmv(n: int, mean_length: int) -> Problem:
    """The lengths follow Pareto's law with the exponent 1.25, whose mean is five times its least value."""
    lengths = mean_length / 5 / (1 - torch.rand(n, device="cuda")) ** (1 / 1.25)
    return spmv(lengths.clamp(max=min(n, 200_000)).to(torch.int64))


def histogram(length: int) -> Problem:
    def reference(x: Tensor) -> Tensor:
        return torch.histc(x, bins=256, min=0, max=1)

    x, tally = torch.rand(length, device="cuda"), zeros(256, dtype=torch.int32)
    return Problem([x, tally], reference, [x], lambda: tally, counter=tally, can_compile=False)


def keep_positive(length: int) -> Problem:
    x, used, y = gaussian(length), zeros(dtype=torch.int32), zeros(length)
    return Problem(
        [x, used, y],
        lambda x: x[x > 0],
        [x],
        lambda: y[: used.item()],
        counter=used,
        extra_bytes=-y.nbytes // 2,
        is_ordered=False,
        can_compile=False,
    )


def energy(p: int, n: int, m: int) -> Problem:
    return function_of([gaussian(p, n, m)], zeros(dtype=torch.float64), lambda x: x.square().sum(dtype=torch.float64))


def shapes_for(make: Callable[..., Problem], *shapes: Shape) -> list[Workload]:
    return [Workload(make.__name__, make, shape) for shape in shapes]


WORKLOADS = [
    *shapes_for(saxpy, (2**27,)),
    *shapes_for(gelu, (2**28,)),
    *shapes_for(threshold, (16384, 32768)),
    *shapes_for(add_bias, (65536, 4096)),
    *shapes_for(heat, (16384, 8192)),
    *shapes_for(transpose, (8192, 8192)),
    *shapes_for(channels_last, (256, 64, 12544)),
    *shapes_for(take_rows, (2**20, 128)),
    *shapes_for(row_sums, (32768, 4096), (2**22, 32), (64, 2**21), (131071, 1021)),
    *shapes_for(column_sums, (32768, 4096), (2**21, 64)),
    *shapes_for(gemv, (8192, 8192)),
    *shapes_for(softmax, (32768, 4096), (2**20, 128), (2048, 50257)),
    *shapes_for(rms_norm, (65536, 4096)),
    Workload("spmv", even_spmv, (2**21, 27), "even"),
    Workload("spmv", power_law_spmv, (2**21, 15), "power-law"),
    *shapes_for(histogram, (2**27,)),
    *shapes_for(keep_positive, (2**27,)),
    *shapes_for(energy, (512, 512, 512)),
]
