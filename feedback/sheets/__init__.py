"""The export of labels, which can add feedback rounds."""
