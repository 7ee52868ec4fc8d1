"""Reading the user's files strictly, and writing the rig's own safely."""
