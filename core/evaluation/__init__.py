"""Labelled queries, metrics, sweeps and the search for the best settings."""
