"""A language model, or any other guide, steers a table by names, examples and a layout. It never writes a cell."""
