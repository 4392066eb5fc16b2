"""For a grid from any source: what each row and column is, and which reading of the source is chosen."""
