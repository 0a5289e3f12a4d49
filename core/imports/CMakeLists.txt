find_path(LIBELF_INCLUDE_DIR gelf.h REQUIRED)
find_library(LIBELF_LIBRARY elf REQUIRED)
commtest_library(core_imports core_report ${LIBELF_LIBRARY})
target_include_directories(core_imports SYSTEM PRIVATE ${LIBELF_INCLUDE_DIR})
