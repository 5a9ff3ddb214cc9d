"""What the Approvals page reads."""
