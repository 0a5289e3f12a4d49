commtest_add_folders()

# What the commands may know of the suites: their options, which need no mpi.h.
file(GLOB options CONFIGURE_DEPENDS */options.cpp)
add_library(suite_options STATIC ${options})
target_link_libraries(suite_options PUBLIC core_accept core_harness)

set(parts core_worker)
foreach(suite ulfm op coll p2p datatype comm attr win_info rma io threads session spawn env engine_ctx
              topology bench accept)
  list(APPEND parts suite_${suite})
endforeach()
foreach(abi IN LISTS COMMTEST_ABIS)
  list(TRANSFORM parts APPEND _${abi} OUTPUT_VARIABLE own_parts)
  add_library(worker_${abi} MODULE module.cpp)
  target_link_libraries(worker_${abi} PRIVATE ${own_parts})
  # It exports one symbol, and nothing but MPI is left undefined. Every process copies it.
  target_link_options(worker_${abi} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module.map
                      LINKER:-z,defs LINKER:--gc-sections $<$<CONFIG:Release>:LINKER:--strip-all>)
  set_target_properties(worker_${abi} PROPERTIES PREFIX "" OUTPUT_NAME worker-${abi})
  if(COMMTEST_CARRY_LIBRARIES)
    # The toolchain adds a run path of its own. The program has loaded all that a module needs.
    find_program(PATCHELF patchelf REQUIRED)
    add_custom_command(TARGET worker_${abi} POST_BUILD VERBATIM
                       COMMAND ${PATCHELF} --set-rpath "" $<TARGET_FILE:worker_${abi}>)
  endif()
endforeach()
