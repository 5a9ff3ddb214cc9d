"""Where each number in an answer comes from.

Reading numbers out of text is slow, so ingest does it only for the runs that the answer rules could fire on, and a
review does it for the run that it shows.
"""

from tracemelon.queries.sourcing.model import Call, Source, SourcedNumber, Turn
from tracemelon.queries.sourcing.search import is_plainly_sourced, source_numbers

__all__ = ["Call", "Source", "SourcedNumber", "Turn", "is_plainly_sourced", "source_numbers"]
