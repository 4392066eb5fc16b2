"""Ways to lay a grid over a source."""
