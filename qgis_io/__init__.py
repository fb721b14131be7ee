"""Between QGIS and the workflow: layers in, layers out, settings, the print layout and the worker thread."""
