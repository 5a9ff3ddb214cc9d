"""A small agent harness that enforces budgets, retries, roles and approvals, and records that it did."""
