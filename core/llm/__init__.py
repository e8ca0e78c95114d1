"""Language models: one small protocol, a module for each provider, and the cache and cap that they share."""
