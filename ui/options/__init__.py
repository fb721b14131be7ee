"""What an office sets once, in QGIS's options."""
