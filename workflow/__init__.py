"""The steps that every front end shares: load, review, write. Nothing from here down imports QGIS."""
