-- What only the store holds. Changing these tables needs a new format version and a migration.

-- One row.
-- judged_by: the rules and the policy behind the derived tables. When it is out of date, they are rebuilt.
CREATE TABLE store_info (format_version INTEGER NOT NULL, policy VARCHAR NOT NULL, judged_by VARCHAR);

-- One row per span or log record, as it was read. Attributes, events, links, resource and scope are JSON.
CREATE TABLE records (
    trace_id VARCHAR,
    span_id VARCHAR,
    parent_span_id VARCHAR,
    name VARCHAR,
    kind TINYINT,
    start_ns BIGINT,
    end_ns BIGINT,
    status_code TINYINT,
    status_message VARCHAR,
    trace_state VARCHAR,
    is_log BOOLEAN,
    attributes VARCHAR USING COMPRESSION zstd,
    events VARCHAR USING COMPRESSION zstd,
    links VARCHAR,
    resource VARCHAR,
    scope VARCHAR
);

-- One row per file that was loaded without a problem, by the digest of its content.
CREATE TABLE loaded_files (digest VARCHAR);

-- One row per reviewed session. status: confirmed, false_alarm or fixed.
CREATE TABLE reviews (session_id VARCHAR, status VARCHAR, note VARCHAR, reviewed_time TIMESTAMP);

-- One row per trace whose results are here while its spans are in a Parquet file that Spark wrote. A session's traces
-- are all here or all in `records`. records: its spans and log records. judged_by: as in store_info, where a different
-- value means that its results are out of date.
CREATE TABLE elsewhere (trace_id VARCHAR, session_id VARCHAR, file VARCHAR, records INTEGER, judged_by VARCHAR);
