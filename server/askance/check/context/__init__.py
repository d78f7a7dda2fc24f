"""Finding what a claim leaves unsaid, settling it from the page, and asking the reader for the rest."""
