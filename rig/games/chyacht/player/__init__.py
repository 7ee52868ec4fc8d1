"""Moves on a board, each checked against the rules."""
