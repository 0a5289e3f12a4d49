commtest_mpi_library(suite_comm USES kit)
