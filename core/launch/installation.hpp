#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/imports/search_path.hpp"
#include "core/launch/process.hpp"
#include "core/support/errors.hpp"

// Which MPI library to test, and which launcher is its own. Only names of files are looked at.
namespace commtest::launch {

// What can name a library, strongest first. What is not given is empty.
struct LibraryClues {
  std::string asked;     // a prefix, a library or a launcher
  std::string asked_by;  // "--mpi" or "COMMTEST_MPI"
  std::string outer_launcher;
  std::vector<std::string> launcher;  // the words of --launcher
  std::string pinned;                 // the library that the build was configured with
  Environment environment;
  // Those in which the loader looks last.
  std::function<imports::Folders()> system_folders = [] { return imports::Folders(); };
};

struct Installation {
  std::string library;
  std::string launcher;          // empty if it has none
  std::string foreign_launcher;  // then perhaps a description of one that is another library's
  Environment environment;       // what it needs on top of the user's
};

// A launcher that was given belongs to another library than the chosen one.
class WrongLauncher : public UsageError {
 public:
  using UsageError::UsageError;
};

// Throws UsageError, with what was found and what to do.
Installation find_installation(const LibraryClues& clues);

}  // namespace commtest::launch
