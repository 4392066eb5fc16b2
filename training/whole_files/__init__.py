"""Whole real files with their finished tables, kept as pointers and offsets."""
