"""Where collections live: small protocols, embedded or on Elasticsearch."""
