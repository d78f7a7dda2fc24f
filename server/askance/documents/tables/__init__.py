"""Tables of every format: their grid, their header, and each row as a statement."""
