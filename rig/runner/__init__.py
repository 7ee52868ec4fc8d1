"""Running one test to its true verdict, whatever the boards do meanwhile."""
