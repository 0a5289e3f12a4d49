if(MPI_C_FOUND)
  add_executable(bare_loop EXCLUDE_FROM_ALL bare_loop.cpp)
  target_link_libraries(bare_loop PRIVATE suite_bench_${COMMTEST_ABIS} MPI::MPI_C)
endif()

add_executable(accept_scale EXCLUDE_FROM_ALL accept_scale.cpp)
target_link_libraries(accept_scale PRIVATE core_accept)
