commtest_library(suite_op core_mpi)
