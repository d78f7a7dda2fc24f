"""Text generation with a local language model."""
