"""The catalog, each model's record, and the folder of downloaded models."""
