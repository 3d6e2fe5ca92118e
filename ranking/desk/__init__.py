"""The labelling desk, and how well its raters agree."""
