"""Verification gives a claim its verdict from the retrieved passages."""
