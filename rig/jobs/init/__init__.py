"""Sets a project up: example scenarios, pytest's settings and a shelf file."""
