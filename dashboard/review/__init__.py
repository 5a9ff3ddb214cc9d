"""A review as a page, as text and as a Markdown post-mortem."""
