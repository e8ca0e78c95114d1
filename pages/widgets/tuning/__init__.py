"""The Tuning page's widgets."""
