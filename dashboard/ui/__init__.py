"""What every page shares: the selection, links, tables, colours and formats."""
