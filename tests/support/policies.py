"""The policy that most stories share, and so the one ingest that they share."""

SHOP = """
[tools.lookup]
risk_class = "read_only"
[tools.refund]
risk_class = "financial"
idempotent = false
[tools.set_address]
risk_class = "internal_write"
idempotent = true
[tools.draft_email]
risk_class = "draft_external"
[tools.send_draft]
risk_class = "external_write"
draft_tool = "draft_email"
"""
