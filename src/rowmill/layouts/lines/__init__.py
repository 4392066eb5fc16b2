"""The line model: a text that people wrote, to its records, headings and asides."""
