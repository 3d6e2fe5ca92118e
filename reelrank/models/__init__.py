"""From features to scores: normalisation, the three submodels and their training."""
