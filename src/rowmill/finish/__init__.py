"""A draft to a finished table: captions, junk, names, fields by name, examples and the score."""
