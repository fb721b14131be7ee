# `make` builds this in .env/, and then adds requirements-dev.txt.
name: stormwater-siting
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - python>=3.11,<3.13
  - numpy
  - shapely>=2
  - pyproj
  - jinja2
  - fiona
  - geopandas
  - pip
