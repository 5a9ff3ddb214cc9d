-- What judging stores. All of it can be rebuilt from the raw spans and the policy. Times are UTC.
-- Each table is filled by the file of the same name in results/.

-- One row per trace. session_id: NULL for a trace that is no session.
CREATE OR REPLACE TABLE traces (
    trace_id VARCHAR, session_id VARCHAR, name VARCHAR, service VARCHAR, start_time TIMESTAMP, duration_ms DOUBLE,
    spans INTEGER, red_spans INTEGER
);

-- One row per conversation.
CREATE OR REPLACE TABLE sessions (
    session_id VARCHAR,
    verdict VARCHAR,            -- erroring, silent_failure, degraded, unverified or healthy: that of its worst run
    reason VARCHAR USING COMPRESSION zstd,  -- one sentence, which may quote trace text
    cause_trace_id VARCHAR,     -- the span to look at first; NULL when healthy
    cause_span_id VARCHAR,
    service VARCHAR, service_version VARCHAR, agent VARCHAR, user_id VARCHAR,
    instrumentation VARCHAR,    -- the scope that recorded its first model or tool call
    start_time TIMESTAMP, end_time TIMESTAMP,
    active_seconds DOUBLE,      -- the sum of its runs' lengths
    runs INTEGER, model_calls INTEGER,
    tool_calls INTEGER,         -- attempts that ran
    failed_calls INTEGER,       -- error or degraded
    hidden_calls INTEGER, unverified_calls INTEGER,
    red_spans INTEGER,          -- 0 is success as the spans claim it
    input_tokens BIGINT,        -- cached tokens included
    output_tokens BIGINT, cache_read_tokens BIGINT,
    cost_usd DOUBLE,            -- NULL when any call's price or tokens are unknown
    question VARCHAR USING COMPRESSION zstd,  -- the last one asked
    final_answer VARCHAR USING COMPRESSION zstd,
    stop_reason VARCHAR,        -- answered, budget, interrupted, awaiting_approval, error, no_answer or incomplete
    tools VARCHAR[],
    lacks VARCHAR[]             -- what was not recorded or set; see layers/coverage.sql
);

-- One row per trace of a session: a user's turn, or its resumption after a pause.
CREATE OR REPLACE TABLE runs (
    session_id VARCHAR, trace_id VARCHAR,
    turn INTEGER,               -- from 1
    start_time TIMESTAMP, duration_ms DOUBLE, agent VARCHAR, verdict VARCHAR, reason VARCHAR USING COMPRESSION zstd,
    cause_span_id VARCHAR, stop_reason VARCHAR,
    stopped_abruptly BOOLEAN,   -- for a budget stop: it came as an exception
    question VARCHAR, question_span_id VARCHAR, answer VARCHAR, answer_span_id VARCHAR
);

-- One row per model call, however many spans wrap it.
CREATE OR REPLACE TABLE model_calls (
    session_id VARCHAR, trace_id VARCHAR, span_id VARCHAR, start_time TIMESTAMP, duration_ms DOUBLE, agent VARCHAR,
    model VARCHAR,
    step INTEGER,               -- from 1, within its agent's loop
    seconds_before DOUBLE,      -- of its run, less waits for approval
    input_tokens BIGINT, output_tokens BIGINT, cache_read_tokens BIGINT, cost_usd DOUBLE, finish_reason VARCHAR,
    failed BOOLEAN, recovered BOOLEAN, follows_compaction BOOLEAN,
    remark VARCHAR USING COMPRESSION zstd  -- what it said, unless that is the run's answer
);

-- One row per attempt at a tool call. A call without a span cites the model call that holds its result or request.
CREATE OR REPLACE TABLE tool_calls (
    session_id VARCHAR, trace_id VARCHAR, span_id VARCHAR,
    position INTEGER,           -- from 1, within its session
    has_span BOOLEAN, call_id VARCHAR, tool VARCHAR, agent VARCHAR, service_version VARCHAR,
    start_time TIMESTAMP, duration_ms DOUBLE,
    outcome VARCHAR,            -- ok, error, degraded, unverified or not_run
    hidden BOOLEAN, recovered BOOLEAN,
    failure_kind VARCHAR,       -- timeout, exception, http_error, body_error, empty_result or partial_result
    error_code VARCHAR,
    cause VARCHAR,              -- such as rate_limit or permission_denied; see results/reading.py
    evidence VARCHAR USING COMPRESSION zstd,
    template VARCHAR,           -- the evidence with its values masked, for grouping
    retry_number INTEGER,       -- 0 for a first attempt
    arguments VARCHAR USING COMPRESSION zstd,  -- the first 4,000 characters, as for the next two
    result VARCHAR USING COMPRESSION zstd,     -- without its envelopes; NULL when not recorded
    handed VARCHAR USING COMPRESSION zstd,     -- what the model was handed, where that differs from the result
    result_characters BIGINT,
    is_empty BOOLEAN,
    left_a_gap BOOLEAN,         -- it failed or came back empty, and nothing made up for that
    is_red BOOLEAN, contract_status VARCHAR,
    -- Which ways of instrumenting would flag it.
    by_exceptions BOOLEAN, by_http_status BOOLEAN, by_contract BOOLEAN, by_empty_result BOOLEAN, by_tracemelon BOOLEAN,
    is_lookup BOOLEAN,          -- neither its risk class nor its name says that it changes anything
    risk_class VARCHAR,
    is_gated BOOLEAN,           -- NULL when it is unclassified
    idempotent BOOLEAN,
    is_handoff BOOLEAN,
    took_effect BOOLEAN,        -- it ran, and the harness did not turn it away
    user_roles VARCHAR[],
    role_allowed BOOLEAN        -- NULL when the policy or the trace names no roles
);

-- One row per thing that keeps a run from being healthy.
-- kind: failed_call, partial_result, recovered_call, unverified_call, failed_model_call, recovered_model_call, crash,
-- no_answer, cut_off, nothing_recorded, or a rule that fails the run.
CREATE OR REPLACE TABLE problems (
    session_id VARCHAR, trace_id VARCHAR, span_id VARCHAR, kind VARCHAR, verdict VARCHAR, tool VARCHAR,
    template VARCHAR,
    sentence VARCHAR USING COMPRESSION zstd
);

-- One row per rule and span that it fired on. cause_span_id: the call behind a wrong answer.
CREATE OR REPLACE TABLE findings (
    session_id VARCHAR, trace_id VARCHAR, span_id VARCHAR, rule VARCHAR, family VARCHAR, severity VARCHAR, tool VARCHAR,
    start_time TIMESTAMP, message VARCHAR, budget VARCHAR, cause_span_id VARCHAR, muted BOOLEAN
);

-- One row per session and budget, for its worst run.
CREATE OR REPLACE TABLE budgets (
    session_id VARCHAR, trace_id VARCHAR,
    budget VARCHAR,             -- steps, seconds, tokens_per_turn or cost_usd
    used DOUBLE, allowed DOUBLE,
    limit_source VARCHAR,       -- trace, policy or reference
    state VARCHAR               -- overrun, exhausted, near or within; NULL when the use is unknown
);

-- One row per compaction of a session's context.
CREATE OR REPLACE TABLE compactions (
    session_id VARCHAR, trace_id VARCHAR, span_id VARCHAR, time TIMESTAMP, tokens_before BIGINT, tokens_after BIGINT
);

-- One row per request for approval, and one with decision 'none' per gated call that ran without one of its own.
CREATE OR REPLACE TABLE approvals (
    session_id VARCHAR, trace_id VARCHAR,
    span_id VARCHAR,            -- where the decision shows
    call_trace_id VARCHAR,      -- the call's row in tool_calls, where findings about it point
    call_span_id VARCHAR,
    tool VARCHAR, risk_class VARCHAR, agent VARCHAR, user_id VARCHAR,
    decision VARCHAR,           -- approved, rejected, pending or none
    basis VARCHAR,              -- recorded, or inferred from a pause; for 'none': standing, reused or unasked
    approver VARCHAR, approver_type VARCHAR, reason VARCHAR, scope VARCHAR,
    asked_time TIMESTAMP, decided_time TIMESTAMP, wait_seconds DOUBLE,
    arguments VARCHAR,          -- as put to the approver
    ran_arguments VARCHAR,      -- NULL when it did not run
    outcome VARCHAR,            -- of its last attempt
    draft VARCHAR,              -- the draft tool's result that it commits
    violations VARCHAR[]        -- the approval rules that fired on it, unless muted
);
