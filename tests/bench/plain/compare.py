#!/usr/bin/env python3
"""Times the kernels of plain.lua beside PyTorch, and checks that both give the same results. It needs nvcc and a GPU.

The peer is the faster of PyTorch's eager kernels and torch.compile. The floor is the time in which a large copy moves
the bytes that the problem must. With --small, each kernel is instead timed on 10^3 to 10^6 elements beside its own code
under `--schedule plain`: launched one by one, which includes Python's time, and in a graph, which is the GPU's alone.

Times are medians in microseconds. The exit status is 1 if any result is wrong.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from module import Module
from torch import Tensor
from workloads import WORKLOADS, Problem, Workload, gaussian

SPEC = Path(__file__).with_name("plain.lua")
SMALL_SIZES = (10**3, 10**4, 10**5, 10**6)

SAMPLES = 11
SAMPLE_MICROSECONDS = 3000
LAUNCHES_IN_GRAPH = 20

# The most that the norm of the difference may be, as a share of the norm of the reference. Integers must be equal.
TOLERANCES = {torch.float16: 1e-3, torch.float32: 1e-4, torch.float64: 1e-6}


@dataclass(frozen=True)
class Row:
    """The figures of one workload. A time that was not taken is None."""

    name: str
    times: dict[str, float | None]
    ratios: dict[str, float]
    is_right: bool


def time_batch(work: Callable[[], object], count: int) -> float:
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    work()  # This keeps the GPU busy while the host starts on the batch.
    start.record()
    for _ in range(count):
        work()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1000 / count


def median_time(work: Callable[[], object]) -> float:
    """Gives the time of one call. Work that outlasts a sample by far gets fewer samples."""
    estimate = time_batch(work, 2)
    samples = SAMPLES if estimate < 3 * SAMPLE_MICROSECONDS else 3
    count = math.ceil(SAMPLE_MICROSECONDS / max(estimate, 1))
    return statistics.median(time_batch(work, count) for _ in range(samples))


def median_time_in_graph(work: Callable[[], None]) -> float:
    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    graph.capture_begin()
    for _ in range(LAUNCHES_IN_GRAPH):
        work()
    graph.capture_end()
    return median_time(graph.replay) / LAUNCHES_IN_GRAPH


def launcher(module: Module, workload: Workload, problem: Problem) -> Callable[[], None]:
    launch, counter = module.bind(workload.kernel, problem.arguments), problem.counter
    if counter is None:
        return launch

    def zero_and_launch() -> None:
        counter.zero_()
        launch()

    return zero_and_launch


def gives_reference(launch: Callable[[], None], problem: Problem) -> bool:
    """The reference comes first, since a kernel may change its input."""
    expected: Tensor = problem.reference(*problem.inputs)
    launch()
    actual = problem.answer()
    if actual.shape != expected.shape:
        return False
    if not problem.is_ordered:
        actual, expected = torch.sort(actual).values, torch.sort(expected).values
    error = torch.dist(actual.double(), expected.double())
    return bool(error <= TOLERANCES.get(actual.dtype, 0) * torch.linalg.vector_norm(expected.double()))


def time_compiled(problem: Problem) -> float:
    torch.compiler.reset()
    compiled = torch.compile(problem.reference, dynamic=False)
    return median_time(lambda: compiled(*problem.inputs))


def copy_bytes_per_microsecond() -> float:
    source = gaussian(2**28)
    target = torch.empty_like(source)
    return float(source.nbytes + target.nbytes) / median_time(lambda: target.copy_(source))


def beside_pytorch(module: Module, workload: Workload, copy_speed: float, compiles: bool) -> Row:
    problem = workload.make(*workload.shape)
    launch = launcher(module, workload, problem)
    is_right = gives_reference(launch, problem)
    ours = median_time(launch)
    eager = median_time(lambda: problem.reference(*problem.inputs))
    compiled = time_compiled(problem) if compiles and problem.can_compile else None
    floor = problem.least_bytes() / copy_speed
    times = {"ours": ours, "eager": eager, "compiled": compiled, "floor": floor}
    return Row(
        workload.name(), times, {"to_peer": ours / min(eager, compiled or eager), "to_floor": ours / floor}, is_right
    )


def beside_plain_schedule(module: Module, plain: Module, workload: Workload) -> Row:
    problem = workload.make(*workload.shape)
    launch, launch_plain = launcher(module, workload, problem), launcher(plain, workload, problem)
    is_right = gives_reference(launch, problem)
    ours, theirs = median_time(launch), median_time(launch_plain)
    ours_in_graph, theirs_in_graph = median_time_in_graph(launch), median_time_in_graph(launch_plain)
    times: dict[str, float | None] = {
        "ours": ours,
        "plain": theirs,
        "graph": ours_in_graph,
        "plain_graph": theirs_in_graph,
    }
    return Row(
        workload.name(), times, {"to_plain": ours / theirs, "in_graph": ours_in_graph / theirs_in_graph}, is_right
    )


def measure(options: argparse.Namespace, workloads: list[Workload], folder: Path) -> Iterator[Row]:
    prefix = options.prefix.resolve()
    if not options.small:
        module, copy_speed = Module(prefix, SPEC, folder), copy_bytes_per_microsecond()
        for workload in workloads:
            yield beside_pytorch(module, workload, copy_speed, not options.no_compile)
        return
    with ThreadPoolExecutor() as pool:
        plain = pool.submit(Module, prefix, SPEC, folder / "plain", ["--schedule", "plain"])
        module = Module(prefix, SPEC, folder / "scheduled")
    for workload in workloads:
        for elements in SMALL_SIZES:
            yield beside_plain_schedule(module, plain.result(), workload.shrunk(elements))


def print_line(label: str, cells: list[str], remark: str = "") -> None:
    print(f"{label:36}" + "".join(f"{cell:>12}" for cell in cells) + remark, flush=True)


def print_row(row: Row) -> None:
    times = ["-" if time is None else f"{time:.1f}" for time in row.times.values()]
    print_line(row.name, times + [f"{ratio:.2f}" for ratio in row.ratios.values()], "" if row.is_right else "  WRONG")


def summarize(rows: list[Row]) -> dict[str, dict[str, float]]:
    columns = {name: [row.ratios[name] for row in rows] for name in rows[0].ratios}
    return {
        "geometric_mean": {name: statistics.geometric_mean(ratios) for name, ratios in columns.items()},
        "worst": {name: max(ratios) for name, ratios in columns.items()},
    }


def parse_options() -> tuple[argparse.Namespace, list[Workload]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prefix", type=Path, help="the folder that holds warpwright's bin, include and lib")
    parser.add_argument("--only", metavar="TEXT", action="append", help="time the workloads with TEXT in their names")
    parser.add_argument("--json", metavar="FILE", type=Path, help="also write the figures there")
    parser.add_argument("--small", action="store_true", help="time small inputs beside --schedule plain")
    parser.add_argument(
        "--no-compile", action="store_true", help="leave torch.compile out, which saves most of the wait"
    )
    options = parser.parse_args()
    workloads = [each for each in WORKLOADS if any(text in each.name() for text in options.only or [""])]
    if not workloads:
        parser.error("--only leaves no workload")
    if not (options.prefix / "bin" / "warpwright").exists():
        parser.error(f"{options.prefix} has no bin/warpwright")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    return options, workloads


def main() -> int:
    options, workloads = parse_options()
    warnings.filterwarnings("ignore", module="torch|workloads")
    torch.manual_seed(0)
    setting = {"device": torch.cuda.get_device_name(), "pytorch": str(torch.__version__)}
    print(f"{setting['device']}, PyTorch {setting['pytorch']}")
    rows: list[Row] = []
    # The default stream cannot be captured in a graph.
    with tempfile.TemporaryDirectory() as folder, torch.cuda.stream(torch.cuda.Stream()):
        for row in measure(options, workloads, Path(folder)):
            if not rows:
                print_line("", [*row.times, *row.ratios])
            print_row(row)
            rows.append(row)
    summary = summarize(rows)
    for label, ratios in summary.items():
        print_line(label.replace("_", " "), [""] * len(rows[0].times) + [f"{ratio:.2f}" for ratio in ratios.values()])
    if options.json:
        options.json.write_text(
            json.dumps({**setting, **summary, "rows": [asdict(row) for row in rows]}, indent=2) + "\n"
        )
    return 0 if all(row.is_right for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
