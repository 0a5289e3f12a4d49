if(MPI_C_FOUND)
  commtest_library(core_worker core_mpi Threads::Threads)
endif()
