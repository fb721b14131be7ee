"""What the user says of one project: its submittal, its round, and the facts on the Site tab."""
