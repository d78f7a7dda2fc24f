"""Decomposition splits a sentence into atomic claims."""
