"""The model's pictures."""
