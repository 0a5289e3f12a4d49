commtest_mpi_library(suite_win_info USES kit)
