commtest_library(suite_engine_ctx core_mpi core_ranktable Threads::Threads)
