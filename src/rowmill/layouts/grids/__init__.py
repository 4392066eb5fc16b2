"""Grids that a document already has: stated cells, delimiters, gutters, layers and tables of contents."""
