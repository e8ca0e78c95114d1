"""Results become plotly figures, through pure functions."""
