"""Calibration turns a verdict or an interrogation's scores into a probability."""
