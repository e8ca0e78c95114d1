"""Readers of workflow catalogues."""
