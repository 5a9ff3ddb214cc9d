-- One row per finding in the selected sessions, muted or not. One about a tool must be about a selected tool.
FROM findings
SEMI JOIN selected USING (session_id)
WHERE $tool::VARCHAR[] IS NULL OR tool IS NULL OR list_contains($tool, tool)
