"""What a pretrained network sees in each segment. `grids` and `components` need NumPy alone."""
