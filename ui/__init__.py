"""The menu, the options page and the review panel."""
