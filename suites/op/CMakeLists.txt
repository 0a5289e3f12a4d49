commtest_mpi_library(suite_op USES kit LINKS boost_math)
