commtest_mpi_library(suite_p2p USES kit)
