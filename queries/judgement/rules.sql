-- One row per rule, from the headers of the rule files.
CREATE OR REPLACE TABLE rules AS
SELECT unnest(from_json($rules, '[{
    "name": "VARCHAR", "family": "VARCHAR", "title": "VARCHAR", "severity": "VARCHAR", "fails_the_run": "BOOLEAN",
    "needs": ["VARCHAR"], "flags": "VARCHAR", "why": "VARCHAR", "advice": "VARCHAR"
}]'), max_depth := 2)
