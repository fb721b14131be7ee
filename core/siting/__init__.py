"""Where things may go: exclusion zones, allowed areas and suggested moves."""
