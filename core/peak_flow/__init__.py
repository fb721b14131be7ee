"""A site's curve numbers, the routes of its runoff, and its peaks before and after development."""
