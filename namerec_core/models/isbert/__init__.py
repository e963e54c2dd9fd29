"""IsBERT and Ada-IsBERT, the inter-sentence BERT models of sections 4.2 and 4.3."""
