commtest_mpi_library(suite_coll USES kit)
