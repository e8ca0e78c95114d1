"""JSON, JSON Lines and YAML become plain values."""
