"""Sources, and finding the passages in them that bear on a claim."""
