commtest_mpi_library(suite_io USES kit)
