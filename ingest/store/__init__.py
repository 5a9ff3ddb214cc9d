"""The store: one DuckDB file, reached directly or through the server that has it open."""
