"""What stays on the local disk with either store: runs, feedback and presets."""
