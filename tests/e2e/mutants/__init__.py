"""Generated mutants of an MPI library, each of which must fail a run. See docs/mutants.md."""
