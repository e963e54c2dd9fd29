"""The paper's experiments, and what each kind of training text is worth."""
