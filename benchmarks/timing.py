"""What the benchmarks share. Times are compared only within one run."""

import resource
import statistics
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")
SHARED = Path(__file__).resolve().parents[2] / "shared"


def timed_ms(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return (perf_counter() - started) * 1000


def median_ms(work: Callable[[T], object], items: Iterable[T]) -> float:
    return statistics.median(timed_ms(lambda item=item: work(item)) for item in items)  # type: ignore[misc]


def peak_memory_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def report(name: str, value: float, *, at_most: float | None = None, at_least: float | None = None) -> bool:
    """Print a figure beside its target, and say whether it is met."""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    bounds = [f"at {side} {bound:g}" for side, bound in (("most", at_most), ("least", at_least)) if bound is not None]
    target = f"  ({', '.join(bounds)}: {'met' if met else 'MISSED'})" if bounds else ""
    print(f"{name}: {value:,.3f}{target}", flush=True)
    return met
