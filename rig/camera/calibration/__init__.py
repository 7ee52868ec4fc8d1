"""Finding the panel in a camera frame, and turning frames back into pictures of the screen."""
