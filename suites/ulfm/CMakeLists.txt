commtest_library(suite_ulfm core_mpi)
