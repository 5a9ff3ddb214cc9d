"""From the normal form to verdicts, as layers of SQL."""
