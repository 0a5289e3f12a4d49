commtest_mpi_library(suite_ulfm USES kit)
