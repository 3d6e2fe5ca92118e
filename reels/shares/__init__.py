"""Links that open one reel or one rally with no account."""
