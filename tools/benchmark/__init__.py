"""One module a benchmark: `python -m tools.benchmark.NAME`."""
