"""Fits the models that read documents. See docs/text.md."""
