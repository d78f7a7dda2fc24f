"""Time a scripted highlight and page on CUDA, WebGPU, the CPU and PyTorch in fp16, and compare their logits.

python -m benchmarks.gpu [SIDE ...]

It downloads nothing, and needs about 8 GB of temporary disk space and 16 GB of memory.
"""

import os
import platform
import tempfile
import time
from pathlib import Path

import click

from askance.models.runtime.device import RUNTIME_VERSION
from askance.models.store.folder import Store
from benchmarks.gpu import checkpoints, report, shapes
from benchmarks.gpu.sides import SIDES, measure_sides


@click.command()
@click.argument("sides", nargs=-1, type=click.Choice(SIDES))
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True, help="The most runs of each script.")
@click.option("--tiny", is_flag=True, help="Use tiny models and a short script, to try the benchmark itself.")
def main(sides: tuple[str, ...], rounds: int, tiny: bool) -> None:
    """Measure the named SIDES, or all of them, on the default models' shapes with random weights."""
    start, measured = time.perf_counter(), {}
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} threads, ONNX Runtime {RUNTIME_VERSION}\n")
    with tempfile.TemporaryDirectory() as root:
        store = Store(Path(root))
        checkpoints.build(store, shapes.TINY if tiny else shapes.FULL)
        print(f"- The models were built in {time.perf_counter() - start:.0f} s.", flush=True)
        for side, found in measure_sides(sides or SIDES, store, rounds, tiny=tiny):
            measured[side] = found
            print(f"- {side}: {'; '.join(found.remarks)}.", flush=True)
    print("", *report.speed_table(measured), "", *report.error_table(measured), sep="\n")
    print(f"\nThe whole run took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
