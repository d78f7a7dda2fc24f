"""Downloading an offline Wikipedia. Kiwix's catalogue names the newest file, and its Metalink the size and hash."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from filelock import FileLock, Timeout

from askance.errors import DownloadError
from askance.evidence.net.fetch import Fetcher
from askance.evidence.sources.protocol import Unavailable
from askance.storage import download as transfer
from askance.storage import private_files

# The bytes on disk, and the size of the whole.
Report = Callable[[int, int], None]


def download(name: str, flavour: str, catalogue: str, folder: Path, report: Report) -> Path:
    """Return the archive's file. A download that was stopped goes on from where it was."""
    try:
        url, size_bytes, sha256 = _newest(name, flavour, catalogue)
        target = folder / url.rpartition("/")[2]
        with FileLock(private_files.folder(folder) / ".lock", blocking=False, mode=private_files.FILE_MODE):
            partial = transfer.unfinished(target)
            # The start of an older release is of no more use.
            for stale in set(folder.glob(f"{name}_{flavour}_*.part")) - {partial}:
                stale.unlink()
            needed = size_bytes - sum(file.stat().st_size for file in (target, partial) if file.exists())
            if shutil.disk_usage(folder).free < needed:
                raise DownloadError(f"The offline Wikipedia needs {needed / 1e9:.1f} GB free in {folder}.")
            transfer.fetch(url, target, size_bytes, sha256, lambda done: report(done, size_bytes))
    except Timeout:
        raise DownloadError("Another process is downloading an offline Wikipedia already.") from None
    except (Unavailable, transfer.Stalled) as cause:
        raise DownloadError(
            f"Could not download the offline Wikipedia from Kiwix: {cause}. Try again; it goes on where it stopped."
        ) from None
    except transfer.WrongHash:
        raise DownloadError("The offline Wikipedia did not match its hash and was deleted; try again.") from None
    except OSError as error:
        raise DownloadError(f"Could not store the offline Wikipedia in {folder} ({error.strerror}).") from error
    return target


def _newest(name: str, flavour: str, catalogue: str) -> tuple[str, int, str]:
    feed = _xml(Fetcher().get(f"{catalogue.rstrip('/')}/entries", {"name": name, "count": "-1"}).body)
    links = [
        link.get("href", "")
        for entry in feed.iterfind("{*}entry")
        if (entry.findtext("{*}name"), entry.findtext("{*}flavour")) == (name, flavour)
        for link in entry.iterfind("{*}link[@type='application/x-zim']")
    ]
    # A file's name ends in its year and month.
    metalink = max((link for link in links if re.search(r"/\w[\w.-]*\.zim\.meta4$", link)), default=None)
    if metalink is None:
        raise Unavailable(f"its catalogue does not list {name} ({flavour})")
    described = _xml(Fetcher().get(metalink).body)
    size = described.findtext("{*}file/{*}size", "").strip()
    sha256 = described.findtext("{*}file/{*}hash[@type='sha-256']", "").strip().lower()
    if not (size.isdigit() and sha256):
        raise Unavailable("it gave no size and hash for the file")
    return metalink.removesuffix(".meta4"), int(size), sha256


def _xml(body: bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(body)
    except ElementTree.ParseError as error:
        raise Unavailable("its catalogue did not answer in XML") from error
