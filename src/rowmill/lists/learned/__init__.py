"""The learned splitter."""
