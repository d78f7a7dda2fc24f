"""What ten times the rows of a table, or the pages of a PDF, cost to add to the library.

python -m benchmarks.documents

Each file is added by a whole command, less the time that it takes for the smallest file. It needs Linux.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import openpyxl
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from benchmarks.figures import row

_ROUNDS = 3
_WORDS = "dam river county ferry harbour bridge council engineer tunnel winter granite valley".split()
_HEAD = ["Gauge", "River", "Built", "Depth (m)", "Flow", "Cost (£000)", "Keeper", "Readings"]
_ADD = "from askance.cli import main; main()"


def _rows(count: int) -> Iterator[list[str | int | float]]:
    chance = random.Random(1)
    yield list(_HEAD)
    for number in range(count):
        river, keeper = (word.title() for word in chance.sample(_WORDS, 2))
        built, depth = chance.randint(1900, 2020), chance.randint(10, 900) / 10
        yield [f"Gauge {number}", river, built, depth, chance.randint(1, 999), chance.randint(1, 999), keeper, number]


def _csv(path: Path, count: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(_rows(count))


def _xlsx(path: Path, count: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in _rows(count):
        sheet.append(cells)
    book.save(path)


def _html(path: Path, count: int) -> None:
    rows = ("<tr>" + "".join(f"<td>{cell}" for cell in cells) for cells in _rows(count))
    path.write_text(f"<table>{''.join(rows)}</table>", encoding="utf-8")


def _pdf(path: Path, count: int) -> None:
    chance, styles, parts = random.Random(1), getSampleStyleSheet(), list[object]()
    for page in range(count):
        sentences = (f"The {' '.join(chance.choices(_WORDS, k=10))} opened in {1900 + at}." for at in range(30))
        table = Table(list(_rows(6)), style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
        parts += [Paragraph(f"Part {page}", styles["Heading2"]), Paragraph(" ".join(sentences)), table, PageBreak()]
    SimpleDocTemplate(str(path)).build(parts)


def _cost(file: Path) -> tuple[float, float]:
    """Return the processor's seconds and the peak megabytes."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-c", _ADD, "library", "add", str(file)]
        process = subprocess.Popen(command, env=os.environ | {"ASKANCE_HOME": home}, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"{file.name} was not added.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    cases: list[tuple[str, Callable[[Path, int], None], int]] = [
        ("csv", _csv, 100_000),
        ("xlsx", _xlsx, 100_000),
        ("html", _html, 100_000),
        ("pdf", _pdf, 1000),
    ]
    row("File", "Against a tenth of it", "Seconds", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write, count in cases:
            files = {size: Path(folder, f"{size}.{suffix}") for size in (2, count // 10, count)}
            for size, file in files.items():
                write(file, size)
            rounds = [[_cost(file) for file in files.values()] for _ in range(_ROUNDS)]
            start, tenth, whole = (median(seconds for seconds, _ in costs) for costs in zip(*rounds, strict=True))
            ratio, peak = (whole - start) / (tenth - start), max(costs[-1][1] for costs in rounds)
            row(f"{count:,} of .{suffix}", f"{ratio:.1f} times", f"{whole:.1f}", f"{peak:.0f} MB")


if __name__ == "__main__":
    main()
