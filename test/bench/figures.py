"""Measured amounts, and their means."""
import statistics
from dataclasses import dataclass
from typing import Callable, Iterable, Optional, Sequence

Combiner = Callable[[Sequence[float]], float]


@dataclass(frozen=True)
class Figure:
    value: float
    # Beside a wall time, the processor time of all threads and child processes.
    processor: Optional[float] = None

    def __truediv__(self, other: "Figure") -> "Figure":
        if self.processor is None or other.processor is None:
            return Figure(self.value / other.value)
        return Figure(self.value / other.value, self.processor / other.processor)


def combined(figures: Sequence[Figure], combine: Combiner = statistics.median) -> Figure:
    processor = [figure.processor for figure in figures if figure.processor is not None]
    return Figure(combine([figure.value for figure in figures]), combine(processor) if processor else None)


def medians(runs: Iterable[Sequence[Figure]]) -> list[Figure]:
    """Each run gives the same kinds of figure in the same order."""
    return [combined(kind) for kind in zip(*runs)]
