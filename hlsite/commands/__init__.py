"""What the subcommands of `reelrank` do. Each is imported only when it runs."""
