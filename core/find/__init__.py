"""The find pipeline: a request becomes ranked tools and a cited answer."""
