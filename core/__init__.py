"""The ordinance as code. Everything here is in plane feet, and nothing here opens a file."""
