"""Trains the dice reader on the virtual board's drawings: `python -m tools.train`."""
