"""A headless hardware-in-the-loop test rig for CHYacht."""
