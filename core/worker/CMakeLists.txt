if(MPI_C_FOUND)
  commtest_library(core_worker core_harness)
  target_link_libraries(core_worker PRIVATE core_mpi Threads::Threads)
endif()
