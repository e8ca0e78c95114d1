"""The Home page's widgets."""
