"""Trains the learned splitter. `python -m training.splitter DATA` rebuilds what the wheel ships."""
