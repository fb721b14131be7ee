# For dwg2dxf. It is apart from environment.yml because conda-forge builds LibreDWG only for Python 3.10 and older.
name: stormwater-siting-dwg
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libredwg
