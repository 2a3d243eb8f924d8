"""Word lists, pair sets and downloads."""
