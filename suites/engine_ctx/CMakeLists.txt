commtest_library(suite_engine_ctx core_mpi core_ranktable Threads::Threads)
# Nothing here is hot, and optimising it would double its build time. The shared precompiled header
# fits only optimised code.
target_compile_options(suite_engine_ctx PRIVATE -O0)
set_target_properties(suite_engine_ctx PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
