# Two installations, lib/hccl_standin/VERSION/lib64, that between them use all the vendor's file names.
function(hccl_standin version runtime_name hccl_name)
  add_library(standin_runtime_${version} SHARED runtime.cpp)
  add_library(standin_hccl_${version} SHARED communicators.cpp contexts.cpp)
  target_link_libraries(standin_hccl_${version} PRIVATE standin_runtime_${version} Threads::Threads)
  target_compile_definitions(standin_runtime_${version} PUBLIC STANDIN_MAJOR=${version})
  set_target_properties(standin_runtime_${version} PROPERTIES OUTPUT_NAME ${runtime_name})
  set_target_properties(standin_hccl_${version} PROPERTIES OUTPUT_NAME ${hccl_name})
  set_target_properties(standin_runtime_${version} standin_hccl_${version} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hccl_standin/${version}/lib64)
endfunction()

hccl_standin(8 ascendcl hccl)
hccl_standin(9 acl_rt hcomm)
