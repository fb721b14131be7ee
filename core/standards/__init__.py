"""What the chapter asks of the site as a whole."""
