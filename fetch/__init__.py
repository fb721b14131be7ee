"""Download public reference data around a site. This is the only package that uses the network."""
