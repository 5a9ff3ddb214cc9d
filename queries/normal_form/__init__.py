"""The normal form: the only layer that knows vendors' names. Every rule reads its columns."""
