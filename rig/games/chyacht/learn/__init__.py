"""Learning how a build looks and steers, by putting it into states that the rig knows."""
