# Everything that ./dev needs. It installs the MPI line in an environment of its own, so that
# MPI=... can swap the library and keep the compiler.
name: commtest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi=5.0.11
  # Build
  - gcc=14
  - gxx=14
  - cmake=3.31
  - ninja=1
  - ccache=4
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12
  - pugixml=1.15
  - benchmark=1.9.5
  - libboost-headers=1.91
  # Test
  - gtest=1.17
  - rapidcheck=2023.4.13
  - python=3.12
  - pytest=8
  - jsonschema=4
  - lxml
  # Lint
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
  - ruff
  - mypy=1
