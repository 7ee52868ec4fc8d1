"""`rig compare`: the same play on two builds or boards, with every state and frame compared."""
