"""The grammar of the local reasoner: a row of understood phrases becomes a typed query."""
