"""CSV files and workbooks become tables."""
