"""What the pages for browsing read: overview, sessions, traces, detection gaps and coverage."""
