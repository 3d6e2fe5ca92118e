"""A user's own data: all of it as one download, and deleting it with their account."""
