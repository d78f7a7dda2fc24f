"""One server for each data folder. A second would write its own list of paired browsers over the first's."""

from pathlib import Path

from filelock import FileLock, Timeout

from askance.errors import AskanceError, StorageError
from askance.storage import private_files

# A server that has been told to stop may still be saving.
_PATIENCE_S = 1


def hold(home: Path) -> FileLock:
    """The system releases the lock of a process that dies."""
    lock = FileLock(home / "server.lock", mode=private_files.FILE_MODE, thread_local=False)
    try:
        private_files.folder(home)
        lock.acquire(timeout=_PATIENCE_S)
    except Timeout:
        raise AskanceError(
            f"Another Askance server is using {home}. Stop that one, or set ASKANCE_HOME to another folder."
        ) from None
    except OSError as error:
        raise StorageError(f"Could not use {home} ({error.strerror}).") from error
    return lock
