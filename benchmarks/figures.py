"""The benchmark's inputs, and the rows that it prints."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any


@dataclass(frozen=True)
class Inputs:
    rounds: int
    claims: Path
    library: Path
    wikibio: Path | None
    # A model server's address.
    server: str | None

    def highlights(self) -> list[str]:
        """Three claims each: one to warm up with, and one for each round."""
        texts = [line["text"] for line in lines(self.claims)]
        whole = [" ".join(texts[start : start + 3]) for start in range(0, len(texts) - 2, 3)]
        if len(whole) <= self.rounds:
            raise SystemExit(f"{self.claims} needs {3 * (self.rounds + 1)} claims for {self.rounds} rounds.")
        return [whole[-1], *whole[: self.rounds]]


def lines(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def spread(values: Sequence[float], unit: str = "") -> str:
    """The median, and the least and the most."""
    rest = f" ({min(values):.2f} to {max(values):.2f})" if len(values) > 1 else ""
    return f"{median(values):.2f}{unit}{rest}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def versus(name: str, times: Sequence[Sequence[float]], remark: str = "") -> None:
    """`times` has our seconds and the other's, round by round."""
    ours, theirs = (median(column) for column in zip(*times, strict=True))
    ratios = spread([slow / fast for fast, slow in times], " times")
    row(name, ratios, f"{ours:.3g} s against {theirs:.3g} s{remark and '; '}{remark}")
