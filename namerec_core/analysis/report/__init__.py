"""One offline HTML file in which to check a crawl and correct it. `queries/` gathers, `browser/` shows."""
