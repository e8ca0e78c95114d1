"""A plan for someone else to carry out: a bundle, a runbook or a diagram."""
