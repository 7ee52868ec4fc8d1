"""Training and benchmarks. They are not installed with the rig."""
