"""The virtual board's pictures."""
