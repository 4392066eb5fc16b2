"""Finds the repeated regions of a page, and ranks them."""
