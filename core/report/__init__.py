"""Results as HTML, for the dashboard and for the one-file report."""
