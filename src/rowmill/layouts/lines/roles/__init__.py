"""The model that says what part each line of a document plays."""
