"""A PDF as a document: lines in reading order, and rows of cells where lines are ruled."""
