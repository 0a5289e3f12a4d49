#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/support/descriptor.hpp"

// The folder of `commtest track`, and its one file that is no report. docs/nightly.md has the
// layout.
namespace commtest::nightly {

// The values of each flag, by its long name. A switch has none.
using Flags = std::map<std::string, std::vector<std::string>>;

// As they would be typed.
std::string flags_text(const Flags& flags);

// Nights that ran the same things in the same way. Only these are held against each other.
struct Series {
  int number = 0;
  Flags flags;           // as the user gave them
  Flags inherited;       // of the history that it took over; the user's come first
  std::string given_in;  // the working folder, for relative paths among the flags
  int ranks = 0;         // a scheduler may change them with no flag; 0 if only the launcher knows
  std::uint64_t seed = 0;

  std::string name() const;  // of its folder
  Flags in_force() const;
};

class Folder {
 public:
  // Makes it if it is absent, and takes that back unless something is put in it. Throws UsageError
  // if its record cannot be read, or if it has none and a file of the user's is in the way.
  explicit Folder(std::filesystem::path path);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path record() const { return path_ / "track.json"; }
  std::filesystem::path page() const { return path_ / "index.html"; }

  const std::vector<Series>& series() const { return series_; }  // that of the last night is last
  std::optional<Series> with(const Flags& flags, int ranks = 0) const;
  int unused_number() const;

  // For as long as this object lives. Throws UsageError if another process has the folder.
  void lock();

  // Makes it the series of the last night. Throws std::system_error.
  void record(const Series& series);

 private:
  void read();

  std::filesystem::path path_;
  std::vector<std::filesystem::path> made_;  // the innermost first
  std::vector<Series> series_;
  Descriptor lock_;
};

}  // namespace commtest::nightly
