"""A review, written out: the GeoPackage, the HTML report and the CSV files."""
