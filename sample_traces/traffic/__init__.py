"""Nine weeks of made-up traffic from four agents."""
