"""Background work. A job is a database row; huey only tells a worker which row to take."""
