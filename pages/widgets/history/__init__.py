"""The History page's widgets."""
