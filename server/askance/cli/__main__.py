"""`python -m askance.cli`, for where the `askance` script is not on the path."""

from askance.cli import main

main(prog_name="askance")
