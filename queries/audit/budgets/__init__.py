"""What the Budgets page reads."""
