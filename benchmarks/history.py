"""How much slower the history gets from 1,000 checks to 100,000.

python -m benchmarks.history

The checks are made up, with two claims and two quotes each, on 200 sites. It needs about 1.5 GB in the temporary
folder.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from askance.claims import Claim, Evidence, Request, Verdict
from askance.history.check import Check
from askance.history.filters import Filter
from askance.history.store import History
from benchmarks.search import VOCABULARY, sentences

SIZES = (1_000, 100_000)
PAGE, REPEATS = 25, 9
VERDICTS: tuple[Verdict, ...] = ("supported", "unverified", "unverified", "unverified", "contradicted")


def checks(count: int) -> Iterator[Check]:
    for number in range(count):
        first, second, title, *quotes = sentences(5, 12)
        claims = tuple(
            Claim(key, text, start, start + len(text), VERDICTS[number % 5], evidence=(quoted(quote),))
            for key, text, start, quote in zip("12", (first, second), (0, len(first) + 1), quotes, strict=True)
        )
        request = Request(f"{first} {second}", title, f"https://site{number % 200}.example/{number}")
        moment = datetime(2026, 1, 1, tzinfo=UTC) - timedelta(minutes=20 * number)
        yield Check(request, claims, {}, checked_at=moment.isoformat())


def quoted(quote: str) -> Evidence:
    return Evidence(quote, "A source", None, None, "supports")


def median_s(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(REPEATS))


def timed(path: Path, size: int) -> dict[str, float]:
    history = History(path)
    history.add_all(checks(size))
    _, near_end = history.page(Filter(), size - PAGE)
    spare = (check.id for check in islice(history.each(), REPEATS))
    words = sentences(1, 8)[0].lower().split()

    def listing(wanted: Filter, after: str | None = None) -> float:
        """With the count, as the local page asks for it."""
        return median_s(lambda: (history.page(wanted, PAGE, after), history.count(wanted)))

    return {
        "first page": listing(Filter()),
        "last page": listing(Filter(), near_end),
        "the commonest word": listing(Filter(str(VOCABULARY[0]))),
        "a verdict": listing(Filter(verdict="contradicted")),
        "a site": listing(Filter(site="site7.example")),
        "a page's checks": median_s(lambda: history.of_page("https://site7.example/7", PAGE)),
        "earlier claims": median_s(lambda: history.sharing(words, 12, ruled=False)),
        "deleting one": median_s(lambda: history.delete(next(spare))),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (timed(Path(folder, f"{size}.db"), size) for size in SIZES)
        megabytes = Path(folder, f"{SIZES[-1]}.db").stat().st_size / 1e6
    for name, before in small.items():
        print(f"{name}: {before * 1000:.1f} ms and {large[name] * 1000:.1f} ms, a ratio of {large[name] / before:.1f}")
    print(f"The larger file: {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
