"""A reel as a file for another program: tables, chapter lists and edit lists."""
