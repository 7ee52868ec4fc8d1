"""`rig replay`: holding a board to a recorded conversation."""
