CREATE MACRO _time(ns) AS make_timestamp(ns // 1000);

-- Trace text for use inside a sentence: on one line, and short.
CREATE MACRO _excerpt(text, most := 160) AS regexp_replace(
    regexp_replace(left(text, most + 1), '(?s)^(.{' || most - 1 || '})..$', '\1…'), '\s\s+|[\n\r\t]', ' ', 'g'
);

-- Evidence for use inside a sentence: of an error body, only what it says in words.
CREATE MACRO _words_under(keys, body) AS
    try((nullif(regexp_extract(body, '"(?:' || keys || ')":("(?:[^"\\]|\\.){4,}")', 1), '')::JSON) ->> '$');
CREATE MACRO _gist(evidence) AS _excerpt(coalesce(
    _words_under('message|msg|detail|error_description|error_?[mM]essage', evidence),
    _words_under('error|reason', evidence),
    evidence
));

-- The fields of one JSON object that another lacks or has otherwise, as text. All of it, if there are none.
CREATE MACRO _fields(object) AS map_entries(try_cast(try_cast(object AS JSON) AS MAP(VARCHAR, JSON)));
CREATE MACRO _fields_not_in(object, other) AS coalesce(
    nullif(
        array_to_string([it.key || ' ' || it.value FOR it IN _fields(object) IF it NOT IN _fields(other)], ', '), ''
    ),
    object
);

CREATE MACRO _amount(budget, amount) AS CASE budget
    WHEN 'cost_usd' THEN format('${:.2f}', amount::DOUBLE)
    WHEN 'seconds' THEN format('{:,} s', round(amount)::BIGINT)
    WHEN 'steps' THEN format('{:,} steps', round(amount)::BIGINT)
    ELSE format('{:,} tokens', round(amount)::BIGINT)
END;

-- A tool's or agent's name without its namespace, case and punctuation: Weather.get_forecast is getforecast.
CREATE MACRO _bare_name(name) AS lower(regexp_replace(name, '^.*([./:]|__)|[\s_-]', '', 'g'));

CREATE MACRO _severity_of(verdict) AS
    list_position(['healthy', 'unverified', 'degraded', 'silent_failure', 'erroring'], verdict);

-- What the rules select into. Each gives n and message; cause_n is the call behind it, where that is another span.
CREATE TABLE _fired (rule VARCHAR, n INTEGER, message VARCHAR, tool VARCHAR, budget VARCHAR, cause_n INTEGER);
