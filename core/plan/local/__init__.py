"""The local reasoner: it reads a request against the catalogue, with no language model."""
