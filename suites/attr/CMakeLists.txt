commtest_library(suite_attr core_mpi)
