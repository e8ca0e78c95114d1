"""Paths, folders, zips and uploads become sources."""
