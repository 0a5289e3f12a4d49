commtest_mpi_library(kit USES core_mpi LINKS suite_options)
