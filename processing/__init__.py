"""The Processing provider. QGIS imports all of this at start-up, so heavy imports wait for a run."""
