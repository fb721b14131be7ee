"""A review, and what a reviewer does with one."""
