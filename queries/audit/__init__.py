"""What the Budgets, Approvals, Checklist and Policy pages read."""
