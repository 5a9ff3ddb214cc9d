"""The parts of the Budgets, Approvals, Checklist and Policy pages."""
