"""A viewer's taste, learned from their marks by one of two methods."""
