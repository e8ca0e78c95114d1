"""The Claude client."""
