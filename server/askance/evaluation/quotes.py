"""Looking each quote up again in the file that it came from, apart from the index that found it."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from askance.claims import Evidence
from askance.errors import BadInput
from askance.evidence import formats

_FROM_FILES = ("documents", "library", "published")


def verbatim(evidence: Iterable[Evidence], paths: Iterable[Path]) -> dict[Evidence, bool]:
    """Whether each quote from a file stands in a document of its title. Empty if a file can no longer be read."""
    found = {item: False for item in evidence if item.source in _FROM_FILES}
    by_title = defaultdict(list)
    for item in found:
        by_title[item.title].append(item)
    try:
        for file in (file for path in paths if found for file in formats.files_in(path).readable):
            for document in formats.read(file):
                for item in by_title.get(document.origin.title or document.origin.name, ()):
                    found[item] |= any(item.quote in block.text for block in document.blocks)
    except BadInput:
        return {}
    return found
