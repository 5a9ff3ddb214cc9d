"""The one process that owns a store: pages, the receiver, and the route for other commands."""
