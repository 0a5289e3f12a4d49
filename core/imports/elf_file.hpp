#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace commtest::imports {

// What the dynamic linker would learn from one executable or shared library.
struct ElfFile {
  enum class Kind { script, static_program, stripped_of_sections, dynamic };

  Kind kind = Kind::dynamic;
  bool is_executable = false;
  int machine = 0;
  int word_class = 0;
  std::vector<std::string> needed;
  std::vector<std::string> rpath;
  std::vector<std::string> runpath;
  // Only those symbols that have "mpi" in their names, in any case.
  std::vector<std::string> imported;
  std::vector<std::string> defined;
  bool opens_libraries = false;
  // If it can look symbols up at run time: the names of MPI functions among its texts.
  std::vector<std::string> spelt_out;
};

// Its message goes on after the file's name: "is truncated".
class NoProgram : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Reads the file, and runs nothing. Throws NoProgram.
ElfFile read_elf_file(const std::string& path);

}  // namespace commtest::imports
