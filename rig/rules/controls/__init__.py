"""What the buttons mean on each screen."""
