"""The script that PyInstaller freezes."""

from askance.cli import main

main(prog_name="askance")
