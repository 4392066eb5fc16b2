"""Fit the two models of a page: which region is its table, and which columns are data."""
