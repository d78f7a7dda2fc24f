"""Databases, private files, atomic writes and downloads."""
