"""Scenario files and upstream's scripts, read into steps and run on a player."""
