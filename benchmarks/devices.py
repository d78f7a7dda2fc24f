"""How much faster each working GPU runs the chosen models than the CPU does, measured in one run.

python benchmarks/devices.py
"""

import statistics
import time
from collections.abc import Callable

from askance.errors import ModelError
from askance.models.protocols import Prompt, Sampling
from askance.models.registry import ModelRegistry
from askance.settings import load_settings
from askance.wiring import open_models

ROUNDS = 5
PAIRS = [
    (f"Lock {number} on the Orne canal opened in {1900 + number} and lifts boats by {number} metres.", "It has locks.")
    for number in range(1, 21)
]
PROMPTS = [Prompt("Be thorough.", (), f"Describe the {subject} at length.") for subject in ("sea", "sun", "moon")]

WORK: dict[str, Callable[[ModelRegistry], object]] = {
    "rerank 20 passages": lambda models: models.reranker.logits(PAIRS),
    "judge 20 pairs": lambda models: models.entailment.logits(PAIRS),
    "generate 9 x 16 tokens": lambda models: models.generator.generate(PROMPTS, Sampling(16, 3, temperature=1)),
}


def seconds(work: Callable[[ModelRegistry], object], models: ModelRegistry) -> float:
    start = time.perf_counter()
    work(models)
    return time.perf_counter() - start


def main() -> None:
    settings = load_settings()
    cpu = open_models(settings, ["cpu"])
    for device in ("cuda", "webgpu"):
        gpu = open_models(settings, [device])
        for name, work in WORK.items():
            try:
                work(gpu)
            except ModelError as error:
                print(f"{device}, {name}: {error}")
                continue
            work(cpu)
            times = [(seconds(work, cpu), seconds(work, gpu)) for _ in range(ROUNDS)]
            ratios = sorted(slow / fast for slow, fast in times)
            print(
                f"{device}, {name}: {statistics.median(ratios):.1f} times the CPU's speed "
                f"({ratios[0]:.1f} to {ratios[-1]:.1f}), {statistics.median(fast for _, fast in times):.3f} s"
            )


if __name__ == "__main__":
    main()
