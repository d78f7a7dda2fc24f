"""Measuring the shipped pipeline on labelled claims, and fitting its calibration."""
