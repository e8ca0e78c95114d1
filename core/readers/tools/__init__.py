"""Readers of tool catalogues."""
