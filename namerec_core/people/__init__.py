"""From mentions to people: citations, page owners and the rules of identity. No torch, no Spark."""
