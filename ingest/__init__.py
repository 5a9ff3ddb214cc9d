"""From files and requests to span rows to the store."""
