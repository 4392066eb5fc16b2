"""Where a field's cells are cut: a model chooses, cut by cut, among the splitter's columns and recurring separators."""
