"""What each viewer marks, the taste that follows from it, and their ranked list."""
