"""The Ask page's widgets."""
