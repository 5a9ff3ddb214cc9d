"""Finding a session, and telling its story. The page, the terminal and the post-mortem all show what is built here."""
