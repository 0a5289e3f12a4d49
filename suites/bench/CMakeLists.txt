commtest_library(suite_bench core_mpi core_report core_stats benchmark::benchmark rt)
