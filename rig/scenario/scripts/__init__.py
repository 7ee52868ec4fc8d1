"""The text scripts that upstream's simulator users already have."""
