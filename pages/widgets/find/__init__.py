"""The Find page's widgets."""
