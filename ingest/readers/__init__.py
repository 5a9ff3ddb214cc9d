"""Files and requests in, spans out.

`split` cuts a file into parts in the main process, and `read` turns a part into spans in any process. pyarrow and
protobuf are imported only when a file needs them.
"""

from tracemelon.ingest.readers.part import Part
from tracemelon.ingest.readers.problem import Problem
from tracemelon.ingest.readers.reading import read, read_request
from tracemelon.ingest.readers.splitting import split, split_tail

__all__ = ["Part", "Problem", "read", "read_request", "split", "split_tail"]
