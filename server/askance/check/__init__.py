"""The steps of a check. `checker` gives their order."""
