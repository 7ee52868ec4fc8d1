"""The games that the rig knows."""
