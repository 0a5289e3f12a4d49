commtest_library(suite_op core_mpi boost_math)
