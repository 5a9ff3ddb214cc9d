"""What can go wrong with a store, in plain words."""

from tracemelon.queries.errors import UserError


class StoreBusyError(UserError):
    """Another process has the store open."""
