"""The steps of a check, one to a package. `checker` calls them in order."""
