commtest_mpi_library(suite_topology USES kit LINKS core_ranktable)
