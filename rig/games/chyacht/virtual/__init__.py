"""A tick-exact model of CHYacht's firmware, for the virtual board."""
