"""What an owner should mend in a collection of workflows, and a map of it."""
