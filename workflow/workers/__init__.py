"""Submitted files are opened in worker processes, so that one which crashes or hangs takes nothing else with it."""
