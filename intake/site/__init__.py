"""Build a site from its raw layers."""
