commtest_mpi_library(suite_attr USES kit)
