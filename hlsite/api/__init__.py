"""The REST API. `gate` and what it imports load with the site; the rest loads at the first request."""
