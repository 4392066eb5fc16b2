"""What lines that a program wrote have in common, as a regular expression whose groups are their fields."""
