"""The choices that make a fact. Each question lists its possible answers, with the traits that speak for each."""
