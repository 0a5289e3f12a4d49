commtest_mpi_library(suite_rma USES kit)
