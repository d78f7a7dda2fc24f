"""Interrogation measures how uncertain the generator is of a claim."""
