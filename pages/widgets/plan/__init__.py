"""The Plan page's widgets."""
