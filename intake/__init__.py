"""Files to a site: whatever comes in is made canonical here, once."""
