commtest_library(suite_bench core_mpi core_report core_stats benchmark::benchmark rt)
set_source_files_properties(control.cpp PROPERTIES COMPILE_OPTIONS -O2)  # the same speed in every build
