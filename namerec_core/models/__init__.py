"""The networks. They know tensors and a label scheme, and nothing of pages."""
