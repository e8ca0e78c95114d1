"""What a collection holds: workflows, tools and graph entities."""
