"""What the search by words stores."""
