CREATE MACRO _time(ns) AS make_timestamp(ns // 1000);

-- Trace text for use inside a sentence: on one line, and short.
CREATE MACRO _excerpt(text, most := 160) AS CASE
    WHEN length(text) > most THEN regexp_replace(left(text, most - 1), '\s+', ' ', 'g') || '…'
    WHEN contains(text, chr(10)) THEN regexp_replace(text, '\s+', ' ', 'g')
    ELSE text
END;

CREATE MACRO _amount(budget, amount) AS CASE budget
    WHEN 'cost_usd' THEN format('${:.2f}', amount::DOUBLE)
    WHEN 'seconds' THEN format('{:,} s', round(amount)::BIGINT)
    WHEN 'steps' THEN format('{:,} steps', round(amount)::BIGINT)
    ELSE format('{:,} tokens', round(amount)::BIGINT)
END;

CREATE MACRO _severity_of(verdict) AS
    list_position(['healthy', 'unverified', 'degraded', 'silent_failure', 'erroring'], verdict);
