"""Aligns the insides of a region's records as columns."""
