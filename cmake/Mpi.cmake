# Decides which worker modules are built. A module needs only its family's headers. This sets
#   COMMTEST_ABIS            the families, each with a target mpi_headers_ABI
#   COMMTEST_PINNED_LIBRARY  the library that is tested unless another is named; may be empty
set(COMMTEST_OPENMPI_HEADERS "" CACHE PATH "The folder of Open MPI's mpi.h, for a build that pins no library")
set(COMMTEST_MPICH_HEADERS "" CACHE PATH "The folder of MPICH's mpi.h, for a build that pins no library")
set(COMMTEST_STANDARD_HEADERS "" CACHE PATH "Likewise of an mpi.h for the standard ABI, or of MPICH's from 5.0")

set(COMMTEST_ABIS "")
set(COMMTEST_PINNED_LIBRARY "")

macro(commtest_add_abi abi)
  list(APPEND COMMTEST_ABIS ${abi})
  add_library(mpi_headers_${abi} INTERFACE)
  target_include_directories(mpi_headers_${abi} SYSTEM INTERFACE ${ARGN})
  target_compile_definitions(mpi_headers_${abi} INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX
                             COMMTEST_ABI="${abi}" $<$<STREQUAL:${abi},standard>:MPI_ABI>)
endmacro()

if(COMMTEST_OPENMPI_HEADERS)
  commtest_add_abi(openmpi ${COMMTEST_OPENMPI_HEADERS})
endif()
if(COMMTEST_MPICH_HEADERS)
  commtest_add_abi(mpich ${COMMTEST_MPICH_HEADERS})
endif()
if(COMMTEST_STANDARD_HEADERS)
  commtest_add_abi(standard ${COMMTEST_STANDARD_HEADERS})
endif()
if(COMMTEST_ABIS)
  return()
endif()

find_package(MPI 3.1 REQUIRED COMPONENTS C)
target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${MPI_C_INCLUDE_DIRS})
check_symbol_exists(OPEN_MPI mpi.h COMMTEST_IS_OPENMPI)
check_symbol_exists(MPICH_NAME mpi.h COMMTEST_IS_MPICH)
unset(CMAKE_REQUIRED_INCLUDES)
if(MPI_C_LIBRARIES MATCHES "libmpi_abi")
  commtest_add_abi(standard ${MPI_C_INCLUDE_DIRS})
elseif(COMMTEST_IS_OPENMPI)
  commtest_add_abi(openmpi ${MPI_C_INCLUDE_DIRS})
elseif(COMMTEST_IS_MPICH)
  commtest_add_abi(mpich ${MPI_C_INCLUDE_DIRS})
else()
  commtest_add_abi(other ${MPI_C_INCLUDE_DIRS})
endif()

# By its soname: libmpi.so may belong to a development package, and the full name changes with
# every update.
foreach(library IN LISTS MPI_C_LIBRARIES)
  file(REAL_PATH ${library} file)
  if(NOT COMMTEST_PINNED_LIBRARY AND file MATCHES "^(.*/libmpi[^/]*\\.so(\\.[0-9]+)?)")
    set(COMMTEST_PINNED_LIBRARY ${CMAKE_MATCH_1})
  endif()
endforeach()
message(STATUS "Worker module: ${COMMTEST_ABIS}; default library: ${COMMTEST_PINNED_LIBRARY}")
