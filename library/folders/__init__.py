"""Folders whose videos are read where they lie. Nothing here writes to them."""
