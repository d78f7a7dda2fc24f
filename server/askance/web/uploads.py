"""Taking a file that a browser sends."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from askance.errors import BadInput, StorageError
from askance.storage import private_files
from askance.text.files import well_formed

_MAX_NAME = 150
# Windows takes these names for devices, whatever their ending.
_DEVICE = re.compile(r"(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))", re.IGNORECASE)


@contextmanager
def received(name: str, content: IO[bytes], folder: Path) -> Iterator[Path]:
    """Give the file under its own name, in a scratch folder inside `folder`. An error names it without that."""
    plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", well_formed(name)).strip(". ")
    if not plain or len(plain.encode()) > _MAX_NAME:
        raise BadInput(f"A document needs a name of at most {_MAX_NAME} bytes.")
    try:
        with tempfile.TemporaryDirectory(dir=private_files.folder(folder), prefix=".") as scratch:
            file = private_files.file(Path(scratch, "_" * bool(_DEVICE.match(plain)) + plain))
            with file.open("wb") as stream:
                shutil.copyfileobj(content, stream)
            try:
                yield file
            except BadInput as error:
                raise type(error)(str(error).replace(str(file), plain)) from None
    except OSError as error:
        raise StorageError(f"Could not keep {plain} in {folder} ({error.strerror}).") from error
