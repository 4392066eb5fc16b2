"""Things that appear in the same lists are alike (survey, section 4)."""
