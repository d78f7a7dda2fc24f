"""Looking each quote up again in the file that it came from, apart from the index that found it."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from askance.claims import Evidence
from askance.documents import formats
from askance.errors import BadInput
from askance.evaluation.outcomes import Outcome
from askance.text.files import normalize_text

_FROM_FILES = ("documents", "library", "published")


def verbatim(outcomes: Iterable[Outcome], paths: Iterable[Path]) -> dict[Evidence, bool]:
    """Say whether each quote stands in its line's sources or a file of its title. Empty if a file cannot be read."""
    found: dict[Evidence, bool] = {}
    by_title = defaultdict(set)
    for outcome in outcomes:
        given = [normalize_text(source.text) for source in outcome.sources]
        for item in (item for item in outcome.evidence if item.source in _FROM_FILES):
            found[item] = any(item.quote in text for text in given)
            by_title[item.title].add(item)
    try:
        for file in (file for path in paths if found for file in formats.files_in(path).readable):
            for document in formats.read(file):
                text = "".join(("\n\n" if block.gap is None else block.gap) + block.text for block in document.blocks)
                for item in by_title.get(document.origin.title or document.origin.name, ()):
                    found[item] |= item.quote in text
    except BadInput:
        return {}
    return found
