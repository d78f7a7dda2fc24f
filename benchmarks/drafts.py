"""What a long draft costs, and what checking it again after an edit does: `python -m benchmarks.drafts`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.figures import row
from benchmarks.waiting import ASKANCE

_SOUNDS = "ka lo mi ren sol var bre no tha qui dor el fen gar hul".split()
_FACTS = (
    "The {name} bridge opened in {year}.",
    "The town of {name} has {count:,} residents.",
    "Engineers finished the {name} tunnel in {year}.",
    "The {name} museum holds {count:,} paintings.",
)


def _write(folder: Path, count: int) -> Path:
    """Write an invented source and a draft of it, in which every fifth figure is wrong."""
    chance, source, draft = random.Random(count), list[str](), list[str]()
    for at in range(count):
        name, year, amount = (
            "".join(chance.sample(_SOUNDS, 3)).title(),
            chance.randrange(1800, 2000),
            chance.randrange(2000, 9000),
        )
        fact, slip, end = _FACTS[at % len(_FACTS)], at % 5 == 0, "\n\n" if at % 4 == 3 else " "
        source.append(fact.format(name=name, year=year, count=amount) + end)
        draft.append(fact.format(name=name, year=year + 7 * slip, count=amount + 900 * slip) + end)
    chance.shuffle(source)
    (folder / f"source{count}.txt").write_text("".join(source), encoding="utf-8")
    (file := folder / f"draft{count}.txt").write_text("".join(draft), encoding="utf-8")
    return file


def _check(draft: Path) -> tuple[float, float]:
    """Return the seconds and the gigabytes of the whole command."""
    source = draft.with_name(draft.name.replace("draft", "source"))
    command, start = (
        [*ASKANCE, "check", "--file", str(draft), "--source", str(source), "--depth", "quick", "--json"],
        time.perf_counter(),
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The check failed.")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


@click.command()
@click.option("--sentences", type=click.IntRange(10), default=1000, show_default=True)
def main(sentences: int) -> None:
    """It uses the default models in a data folder of its own, and needs Linux or macOS."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["ASKANCE_HOME"] = home
        _check(_write(Path(home), 3))
        (short, few), long = _check(_write(Path(home), sentences // 10)), _write(Path(home), sentences)
        first, many = _check(long)
        long.write_text(long.read_text(encoding="utf-8").replace("opened in", "was opened in", 1), encoding="utf-8")
        again, _ = _check(long)
    row(
        f"{sentences:,} sentences against {sentences // 10}",
        f"{first / short:.1f} times",
        f"{first:.0f} s and {many:.2f} GB, against {short:.0f} s and {few:.2f} GB",
    )
    row("the same draft after one edit", f"{again / first:.3f} of the first time", f"{again:.1f} s")


if __name__ == "__main__":
    main()
