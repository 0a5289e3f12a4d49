commtest_mpi_library(suite_bench USES kit LINKS core_gbench core_stats suite_options)
set_source_files_properties(control.cpp PROPERTIES COMPILE_OPTIONS -O2)  # the same speed in every build
