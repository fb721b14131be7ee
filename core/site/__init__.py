"""A site: its features, their facts, and where those came from."""
