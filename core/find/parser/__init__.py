"""The local reasoner's reading of a request: each module marks the words that it understands."""
