commtest_mpi_library(suite_session USES kit)
