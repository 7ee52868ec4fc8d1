"""CHYacht's steps in scenarios."""
