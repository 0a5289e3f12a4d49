commtest_mpi_library(suite_datatype USES kit)
