"""The optional policy: budgets, tools, roles, prices and muted findings."""
