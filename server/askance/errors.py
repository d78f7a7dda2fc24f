"""Errors that carry a code for programs and one sentence for the reader."""

import threading


class AskanceError(Exception):
    """Something went wrong that the reader can be told about."""

    code = "error"
    exit_status = 1


class BadInput(AskanceError):
    """The text, file, setting or message given cannot be used."""

    code = "bad_input"
    exit_status = 2


class NeedsConfirmation(BadInput):
    """It would delete or replace something of the reader's. The message asks whether to go ahead."""

    code = "needs_confirmation"


class DownloadError(AskanceError):
    code = "download_failed"


class ModelError(AskanceError):
    code = "model_failed"


class DeviceError(ModelError):
    """The device failed or ran out of memory, so another may do better."""

    def __init__(self, device: str, reason: str) -> None:
        super().__init__(device, reason)
        self.device, self.reason = device, reason

    def __str__(self) -> str:
        return f"A model failed on {self.device}: {self.reason}."


class StorageError(AskanceError):
    code = "storage_failed"


class Busy(AskanceError):
    code = "busy"


class Cancelled(AskanceError):
    code = "cancelled"


def stop_if_set(cancel: threading.Event | None) -> None:
    """Raise `Cancelled` once the reader has asked to stop."""
    if cancel is not None and cancel.is_set():
        raise Cancelled("The check was cancelled.")
