"""Askance's speed and memory, beside its peers', as a Markdown table.

python -m benchmarks.speed [MEASURE ...]

It uses the default models in a data folder of its own, and needs Linux or macOS, a C++ compiler and 16 GB of memory.
"""

import os
import platform
import subprocess
import tempfile
from pathlib import Path

import click
import psutil

from benchmarks import against, waiting
from benchmarks.figures import Inputs, row

MEASURES = {
    each.__name__: each
    for each in (
        waiting.server,
        waiting.rating,
        waiting.page,
        waiting.scale,
        waiting.batch,
        against.release,
        against.verifier,
        against.highlight,
        against.llamacpp,
        against.samples,
        against.interrogate,
    )
}
_INPUTS = Path(__file__).with_name("inputs")
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("measures", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
@click.option("--claims", type=_FILE, default=_INPUTS / "claims.jsonl", help='Lines {"text"}, three to a highlight.')
@click.option("--library", type=_FILE, default=_INPUTS / "library.jsonl", help="What they are checked against.")
@click.option("--wikibio", type=_FILE, help='Lines {"text", "prompt", "samples", "sentences"}, as `evaluate` takes.')
@click.option("--server", metavar="URL", help="A model server that has one model, for the measure `batch`.")
def main(
    measures: tuple[str, ...], rounds: int, claims: Path, library: Path, wikibio: Path | None, server: str | None
) -> None:
    """Run the named MEASURES, or all of them. A ratio above 1 against a peer is in Askance's favour."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["ASKANCE_HOME"] = home
        for command in (["models", "pull"], ["library", "add", str(library)]):
            subprocess.run([*waiting.ASKANCE, *command], check=True, stdout=subprocess.DEVNULL)
        print(f"{platform.system()} on {platform.machine()}, {psutil.cpu_count(logical=False)} cores\n")
        row("Measure", "Median (least to most)", "Behind it")
        print("|---|---|---|")
        for name in measures or MEASURES:
            MEASURES[name](Inputs(rounds, claims, library, wikibio, server))


if __name__ == "__main__":
    main()
