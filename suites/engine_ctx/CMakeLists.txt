commtest_mpi_library(suite_engine_ctx USES core_mpi LINKS suite_options Threads::Threads)
