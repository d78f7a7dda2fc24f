"""Downloading, converting and running models. Nothing here knows what a claim is."""
