# commtest_library(NAME [DEPENDENCY...]): every source in the current folder, as a static library.
function(commtest_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# commtest_mpi_library(NAME [USES MPI_LIBRARY...] [LINKS DEPENDENCY...]): likewise, but once for each
# ABI family, as NAME_ABI. A suite's options.cpp is left to the MPI-free target suite_options.
#
# Its references to MPI are made weak. A module then loads with no library, as the driver needs for
# the list of cases, and with an older one that lacks a call or a datatype.
function(commtest_mpi_library name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "" "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/options\\.cpp$")
  set(weak MPI* PMPI* OMPI_* ompi_* mpi_*)
  list(TRANSFORM weak PREPEND --weaken-symbol=)
  foreach(abi IN LISTS COMMTEST_ABIS)
    set(target ${name}_${abi})
    list(TRANSFORM its_USES APPEND _${abi} OUTPUT_VARIABLE uses)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC ${uses} ${its_LINKS} mpi_headers_${abi})
    target_compile_options(${target} PRIVATE -fno-lto)
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
                       COMMAND ${CMAKE_OBJCOPY} --wildcard ${weak} $<TARGET_FILE:${target}>)
  endforeach()
endfunction()

# commtest_add_folders(): every subfolder that has a CMakeLists.txt.
function(commtest_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# commtest_embed(TARGET NAME FILE...): builds files into TARGET. Its sources reach them with
#   constexpr commtest::EmbeddedFile kFiles[] = {
#   #include "NAME.inc"
#   };
function(commtest_embed target name)
  set(rows "")
  foreach(file IN LISTS ARGN)
    get_filename_component(path ${file} ABSOLUTE)
    get_filename_component(base ${file} NAME)
    file(READ ${path} text)
    string(APPEND rows "{\"${base}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  file(WRITE ${output}.new "${rows}")
  configure_file(${output}.new ${output} COPYONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# commtest_embed_modules(TARGET): builds the worker modules into TARGET, as cmd/build_facts.hpp declares.
function(commtest_embed_modules target)
  set(images "")
  set(rows "")
  set(source ${CMAKE_CURRENT_BINARY_DIR}/module_images.cpp)
  foreach(abi IN LISTS COMMTEST_ABIS)
    set(file ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/worker-${abi}.so)
    string(APPEND images
      "asm(R\"(.pushsection .rodata\n${abi}_begin: .incbin \"${file}\"\n${abi}_end:\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${abi}_begin[], ${abi}_end[];\n")
    string(APPEND rows "{\"${abi}\", {${abi}_begin, ${abi}_end}}, ")
    set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${file})
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/module_images.cpp.in ${source} @ONLY)
  add_library(module_images OBJECT ${source})
  target_include_directories(module_images PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(module_images PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER "")
  target_compile_options(module_images PRIVATE -fno-lto)
  list(TRANSFORM COMMTEST_ABIS PREPEND worker_ OUTPUT_VARIABLE modules)
  add_dependencies(module_images ${modules})
  target_link_libraries(${target} PRIVATE module_images)
endfunction()
