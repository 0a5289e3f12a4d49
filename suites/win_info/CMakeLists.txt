commtest_library(suite_win_info core_mpi)
# Nothing here is hot, and optimising it would double its build time. The shared precompiled header
# fits only optimised code.
target_compile_options(suite_win_info PRIVATE -O0)
set_target_properties(suite_win_info PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
