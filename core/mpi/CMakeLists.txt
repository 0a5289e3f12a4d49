commtest_mpi_library(core_mpi LINKS core_harness ${CMAKE_DL_LIBS} rt)
