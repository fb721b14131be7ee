"""A project: the rounds of one site, what each takes from the last, its comments and its letter."""
