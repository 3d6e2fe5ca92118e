"""Search by words: an image-text model compares a phrase with frames of each rally and its reaction."""
