"""The Catalogue page's widgets."""
