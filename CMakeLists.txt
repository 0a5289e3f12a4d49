cmake_minimum_required(VERSION 3.20)
project(commtest VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Tells whether an MPI stack is correct, healthy and as fast as last night")

option(COMMTEST_TESTS "Build the unit tests, fault layers and stand-ins" OFF)
option(COMMTEST_WERROR "Treat compiler warnings as errors" OFF)
option(COMMTEST_SANITIZE "Build only the MPI-free code, under ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Little here is hot, and -O1 builds much faster. Folders that are hot ask for -O2.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_PCH_WARN_INVALID OFF)  # a folder with another -O level just reads the headers
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# The same for every target, so that all can share one precompiled header.
add_compile_options(-fPIC -pthread)
if(COMMTEST_WERROR)
  add_compile_options(-Werror)
endif()
if(COMMTEST_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
add_library(boost_math INTERFACE)
target_include_directories(boost_math SYSTEM INTERFACE ${BOOST_MATH_INCLUDE_DIR})
if(NOT COMMTEST_SANITIZE)
  find_package(MPI 3.1 REQUIRED COMPONENTS C)
  target_compile_definitions(MPI::MPI_C INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  include(cmake/Cli11.cmake)
  find_package(benchmark REQUIRED)
endif()

include(cmake/Targets.cmake)
commtest_precompiled(common_headers <algorithm> <functional> <map> <optional> <string> <vector>
                     <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp>)

add_subdirectory(core)
if(NOT COMMTEST_SANITIZE)
  add_subdirectory(suites)
  add_subdirectory(cmd)
  add_subdirectory(benchmarks)
endif()
if(COMMTEST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
