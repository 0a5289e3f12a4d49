if(MPI_C_FOUND)
  commtest_library(core_mpi core_harness MPI::MPI_C ${CMAKE_DL_LIBS} rt)
endif()
