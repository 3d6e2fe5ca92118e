"""The pages on which an admin trains, compares, moves and rolls back models."""
