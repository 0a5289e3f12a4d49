# commtest_library(NAME [DEPENDENCY...]): every source in the current folder, as a static library.
function(commtest_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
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
