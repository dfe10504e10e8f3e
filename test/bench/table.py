"""Gathers figures, and prints them."""
from typing import Sequence

from . import rows
from .figures import Figure, combined
from .measuring import Cost
from .rows import CostRows, Row


def amount(value: float, unit: str = "") -> str:
    if unit == "s" and value < 0.1:
        value, unit = value * 1000, "ms"
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}".rstrip()


def text_of(figure: Figure, unit: str = "") -> str:
    processor = "" if figure.processor is None else f" (CPU {amount(figure.processor, unit)})"
    return amount(figure.value, unit) + processor


def cell_of(row: Row, subjects: dict[str, Sequence[Figure]], column: int) -> str:
    """Column 0 is jaot's. Ratios are to column 1, which keeps its unit."""
    is_ratio = row.is_ratio and column != 1
    shown = {name: figures[column] / figures[1] if is_ratio else figures[column]
             for name, figures in subjects.items() if column < len(figures)}
    if not shown:
        return ""
    text = text_of(combined(list(shown.values()), row.combine), "" if is_ratio else row.unit)
    if is_ratio and row.shows_worst and len(shown) > 1:
        worst = max(shown, key=lambda name: shown[name].value)
        text += f"; worst {amount(shown[worst].value)}, {worst}"
    return text


def markdown_of(heads: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    """Leaves out the columns that are empty."""
    columns = [column for column in zip(heads, *body) if any(column[1:])]
    widths = [max(map(len, column)) for column in columns]
    lines = list(zip(*columns))
    lines.insert(1, tuple("-" * width for width in widths))
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


class Table:
    def __init__(self) -> None:
        self.figures: dict[Row, dict[str, Sequence[Figure]]] = {row: {} for row in rows.ALL}

    def add(self, row: Row, subject: str, ours: Figure, *rivals: Figure) -> None:
        self.figures[row][subject] = [ours, *rivals]
        line = f"{subject:18} {row.title:48} {text_of(ours, row.unit):>22}"
        if rivals and rivals[0].value:
            line += f"  {text_of(ours / rivals[0])} of {row.rivals[0]}'s {text_of(rivals[0], row.unit)}"
        print(line, flush=True)

    def add_costs(self, pair: CostRows, subject: str, *costs: Cost) -> None:
        self.add(pair.time, subject, *(cost.time for cost in costs))
        self.add(pair.memory, subject, *(cost.memory for cost in costs))

    def markdown(self) -> str:
        bodies: dict[tuple[str, ...], list[list[str]]] = {}
        for row, subjects in self.figures.items():
            if subjects:
                cells = (cell_of(row, subjects, column) for column in range(1 + len(row.rivals)))
                bodies.setdefault(row.rivals, []).append([row.title, *cells])
        return "\n\n".join(markdown_of(["", "jaot", *rivals], body) for rivals, body in bodies.items())
