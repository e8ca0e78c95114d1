"""What the pages share, and the parts of each."""
