"""Finding the stretches of a video that are worth ranking."""
