"""What no model may learn from."""

DEV_ARTICLES = ("1965", "Fables of the Reconstruction")  # Two development documents come from these Wikipedia pages.
