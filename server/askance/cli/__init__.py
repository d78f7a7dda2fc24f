"""The `askance` command. Results go to standard output, progress and errors to standard error."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from askance.cli import (
    assistants,
    check,
    doctor,
    evaluate,
    extension,
    history,
    interrogate,
    library,
    models,
    serve,
    sources,
    tray,
)
from askance.cli.output import complain
from askance.errors import AskanceError


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # A windowed program has no streams, and libraries write to them all the same.
        for name in ("stdin", "stdout", "stderr"):
            if getattr(sys, name) is None:
                setattr(sys, name, Path(os.devnull).open("r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: SIM115
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AskanceError as error:
            complain(error)
            ctx.exit(error.exit_status)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            # Python would try to write what is left once more as it exits.
            sys.stdout = io.StringIO()
            complain(AskanceError("The result could not be written: the disk is full. Free some space and try again."))
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="askance", prog_name="askance")
def main() -> None:
    """A local fact-checker that knows when it does not know."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


for _command in (
    check.check,
    interrogate.interrogate,
    evaluate.evaluate,
    library.library,
    sources.sources,
    history.history,
    models.models,
    serve.serve,
    assistants.mcp,
    tray.tray,
    extension.extension,
    doctor.doctor,
):
    main.add_command(_command)
