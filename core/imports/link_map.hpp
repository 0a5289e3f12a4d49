#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/imports/elf_file.hpp"

namespace commtest::imports {

// A program, and after it the libraries that would be loaded with it. MPI's own are left out, with
// all that only they need: what they import is no call of the program's.
struct LinkMap {
  std::vector<ElfFile> files;
  std::string trouble;  // with the first library that could not be read
};

// Throws NoProgram for the program itself.
LinkMap link_map_of(const std::string& path);

// Whether the file is an MPI library or one of its Fortran bindings, or has one linked in.
bool holds_mpi(const ElfFile& file);

// Cray names its library for the compiler, as in libmpi_gnu_123.so.12.
bool is_named_as_crays(const std::filesystem::path& library);

}  // namespace commtest::imports
