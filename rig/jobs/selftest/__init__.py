"""`rig selftest`: proof that the scenarios fail on planted faults, and only on those."""
