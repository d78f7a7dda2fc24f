"""The reader's past checks."""
