"""Texts that a program wrote, and any text with a pattern given: records by regular expressions."""
