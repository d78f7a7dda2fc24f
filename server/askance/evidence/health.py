"""Whether a source that is turned on can be searched."""

from pathlib import Path

from askance.errors import BadInput
from askance.evidence.sources import kiwix
from askance.evidence.sources.protocol import Unavailable
from askance.settings import Settings


def problems(settings: Settings) -> dict[str, str]:
    """Return, by name, why a source that is on does not work. Only a SearXNG is called, and no search is sent."""
    found = {}
    if settings.kiwix:
        try:
            kiwix.open_archive(settings.home / Path(settings.kiwix).expanduser())
        except BadInput as error:
            found["kiwix"] = str(error)
    if settings.searxng:
        from askance.evidence.sources.searxng import Searxng

        try:
            Searxng(settings.searxng, (), settings.replies).probe()
        except Unavailable as error:
            found["searxng"] = f"Your SearXNG cannot be used: {error}."
    return found
