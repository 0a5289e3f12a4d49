#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/harness/variant.hpp"

// How each kind of launcher is told where the ranks go, and how it tells of a death.
namespace commtest::launch {

enum class Dialect { open_mpi, hydra, srun, pals, plain };

// Whether it has the name of an MPI library's launcher or daemon.
bool is_launcher(const std::filesystem::path& program);

// It need not be the first word, as in "env A=1 srun". Empty if no word has a launcher's name.
std::string launcher_among(const std::vector<std::string>& words);

Dialect dialect_of(const harness::Variant& variant);

// The flags for the hosts and the number of ranks. `for_display` never refers to a file.
std::vector<std::string> placement_flags(const harness::Variant& variant, bool for_display);

// Whether the user's own flags already say where the ranks go.
bool places_ranks(const std::vector<std::string>& launcher);

// Whether nothing asks for a second host. A site's own host file is not seen, so a caller must only
// lose time if this is wrong.
bool seems_to_use_one_host(const harness::Variant& variant);

// The host on which a line of a launcher's output says that a rank was killed or a daemon was
// lost; empty for any other line.
std::string host_lost_in(const std::string& line);

}  // namespace commtest::launch
