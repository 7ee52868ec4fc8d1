"""One small class a step. `sequence.VERBS` gives each its word."""
