"""`rig explore`: seeded random play that writes what it finds as a short scenario."""
