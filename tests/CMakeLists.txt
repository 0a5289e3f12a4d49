find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# Tests spend their time in the compiler, not in themselves.
add_compile_options(-O0)

# commtest_unit_test(NAME LIBRARY...): the sources in unit/NAME, as one GoogleTest program.
function(commtest_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  add_executable(unit_${name} ${sources})
  target_link_libraries(unit_${name} PRIVATE ${ARGN} GTest::gtest_main ${RAPIDCHECK_LIBRARY})
  target_compile_definitions(unit_${name} PRIVATE COMMTEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND unit_${name})
endfunction()

# unit/NAME tests core/NAME.
file(GLOB units CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(unit IN LISTS units)
  commtest_unit_test(${unit} core_${unit})
endforeach()

# faults/AREA is the PMPI layer lib/libfaults_AREA.so.
if(MPI_C_FOUND)
  file(GLOB areas CONFIGURE_DEPENDS LIST_DIRECTORIES true faults/*)
  foreach(folder IN LISTS areas)
    if(IS_DIRECTORY ${folder})
      get_filename_component(area ${folder} NAME)
      file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
      add_library(faults_${area} MODULE ${sources})
      target_include_directories(faults_${area} PRIVATE ${PROJECT_SOURCE_DIR})
      target_link_libraries(faults_${area} PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
    endif()
  endforeach()
endif()

commtest_add_folders()
