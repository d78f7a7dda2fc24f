"""How much slower a search of the library gets from 10,000 passages to 1,000,000, and the memory that adding takes.

python benchmarks/search.py

The text is made up: words follow Zipf's law, as English does once its function words are left out. It needs about
1 GB in the temporary folder, and Linux or macOS.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path

import numpy as np

from askance.evidence.library import Library

SIZES = (10_000, 1_000_000)
SENTENCES, WORDS, CLAIM_WORDS, CLAIMS = 20, 16, 8, 200
SYLLABLES = [first + second for first in "bdfgklmnprtvz" for second in "aiou"]
VOCABULARY = np.array(["".join(parts) for parts in islice(product(SYLLABLES, repeat=4), 300_000)])
# The commonest word then stands in about one passage of thirty.
SHARES = np.cumsum(1 / (np.arange(len(VOCABULARY)) + 50))
RANDOM = np.random.default_rng(1)


def sentences(count: int, words: int) -> list[str]:
    drawn = VOCABULARY[np.searchsorted(SHARES, RANDOM.random((count, words)) * SHARES[-1])]
    return [" ".join(row).capitalize() + "." for row in drawn]


def build(home: Path, passages: int) -> Library:
    """Through the command itself, in a process whose memory can be measured."""
    home.mkdir()
    with (home / "text.jsonl").open("w", encoding="utf-8") as stream:
        for _ in range(passages // SENTENCES):
            document = {"title": sentences(1, 2)[0][:-1], "text": " ".join(sentences(SENTENCES, WORDS))}
            stream.write(json.dumps(document) + "\n")
    command = [sys.executable, "-c", "from askance.cli import main; main()", "library", "add", stream.name]
    subprocess.run(command, env=os.environ | {"ASKANCE_HOME": str(home)}, check=True)
    return Library(home / "library.db")


def seconds(library: Library, claim: str) -> float:
    start = time.perf_counter()
    library.find(claim)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        libraries = [build(Path(folder, str(size)), size) for size in SIZES]
        times = [[seconds(library, claim) for library in libraries] for claim in sentences(CLAIMS, CLAIM_WORDS)]
    small, large = map(statistics.median, zip(*times, strict=True))
    peak_bytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Median search: {small * 1000:.1f} ms and {large * 1000:.1f} ms, a ratio of {large / small:.1f}")
    print(f"Peak memory while adding: {peak_bytes / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
