# Everything that ./dev needs. It installs each group in an environment of its own, and only when a
# command needs it. MPI=... swaps the library and keeps the compiler.
name: commtest
channels:
  - conda-forge
  - nodefaults
dependencies:
  # mpi
  - openmpi=5.0.11
  # build
  - gcc=14
  - gxx=14
  - sysroot_linux-64=2.28
  - cmake=3.31
  - ninja=1
  - ccache=4
  - patchelf
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12
  - pugixml=1.15
  - elfutils=0.194
  - benchmark=1.9.5
  - libboost-headers=1.91
  - gtest=1.17
  - rapidcheck=2023.4.13
  # test
  - python=3.12
  - pytest=8
  - jsonschema=4
  - lxml
  - markdown-it-py
  # lint
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
  - actionlint=1
  - check-jsonschema
  - ruff
  - mypy=1
