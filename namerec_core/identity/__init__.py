"""Who is who: sites, their owners, and the rules that join spellings into people."""
