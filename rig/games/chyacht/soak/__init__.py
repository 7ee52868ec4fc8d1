"""`rig soak`: many cycles of play, save, reboot and compare, on every board at once."""
