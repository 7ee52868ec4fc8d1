"""A stand-in board and camera. They run in a process of their own, never the runner's."""
