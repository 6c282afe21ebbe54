"""What the benchmark scripts share."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# A warm figure is that of the kernels, which a long run gets, so a small warm-up must reach them too.
with suppress(ImportError):  # an older checkout has nothing but kernels
    from mastermind_fast.runtime import switch

    switch.ALLOWANCE = -1


def timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def steady(*jobs: Callable[[], T], seconds: float = 6.0) -> tuple[T, list[float]]:
    """The jobs' first result, and the median time of each. After a warm-up, they take turns."""
    result, end = jobs[0](), time.perf_counter() + seconds
    times: list[list[float]] = []
    while len(times) < 3 or time.perf_counter() < end:
        times.append([timed(job)[1] for job in jobs])
    return result, [statistics.median(column) for column in zip(*times, strict=True)]


def process(arguments: Sequence[Any], **options: Any) -> tuple[str, float, int]:
    """Run Python in a process of its own. Return its output, its seconds, and its peak memory in MB."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True, **options
    ) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    expect(status, 0)
    return (
        output,
        time.perf_counter() - start,
        usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) // 10**6,
    )


def importing(checkout: Path) -> dict[str, str]:
    """The environment of a process that takes the package from a checkout."""
    paths = filter(None, [str(checkout / "src"), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"wrong answer: {found}, not {wanted}")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
