"""Checks the host, each board and each camera, and says how to fix what is wrong."""
