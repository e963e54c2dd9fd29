"""Training text in Japanese, Korean, Russian, Ukrainian, German, French, Spanish and Portuguese."""
