"""The stored spans of a selection, a batch at a time."""
