"""Whole jobs, a file or a package each."""
