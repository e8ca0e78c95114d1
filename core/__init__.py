"""Planscope's private implementation. The public names are in the `planscope` module."""
