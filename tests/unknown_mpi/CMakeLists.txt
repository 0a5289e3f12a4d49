# The prefix lib/unknown_mpi, whose library is of no known ABI family.
add_library(unknown_mpi SHARED unknown_mpi.cpp)
set_target_properties(unknown_mpi PROPERTIES OUTPUT_NAME mpi SOVERSION 7
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/unknown_mpi/lib)
