#include "core/launch/dialect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/launch/process.hpp"
#include "core/support/files.hpp"
#include "core/support/paths.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

using harness::HostSlots;
using Words = std::vector<std::string>;

// Well under the kernel's limit of 128 KiB for one argument.
constexpr std::size_t kMaxListBytes = 60000;

// A path by which the launcher can read this text for as long as the driver lives.
std::string file_with(const std::string& text) {
  static std::map<std::string, std::string> paths;
  std::string& path = paths[text];
  if (path.empty()) {
    const std::filesystem::path own = file_in_memory("commtest-hosts", text, Inherit::no);
    path = fmt::format("/proc/{}/fd/{}", getpid(), own.filename().string());
  }
  return path;
}

// Open MPI gives all of a host's ranks at its first mention, and refuses a second count.
std::vector<HostSlots> added_up(const std::vector<HostSlots>& hosts) {
  std::vector<HostSlots> result;
  std::map<std::string, std::size_t> places;
  for (const HostSlots& host : hosts) {
    const auto [place, is_new] = places.emplace(host.name, result.size());
    if (is_new) {
      result.push_back(host);
    } else {
      result[place->second].ranks += host.ranks;
    }
  }
  return result;
}

std::string with_count(const HostSlots& host, const char* mark) {
  return host.ranks > 0 ? fmt::format("{}{}{}", host.name, mark, host.ranks) : host.name;
}

std::string line_of(const HostSlots& host, Dialect dialect) {
  if (dialect == Dialect::open_mpi) {
    return (host.user.empty() ? "" : host.user + "@") + with_count(host, " slots=") + host.keys;
  }
  return with_count(host, ":") + (host.user.empty() ? "" : " user=" + host.user) + host.keys;
}

// Slurm follows a list with one name for each rank.
Words srun_flags(const std::vector<HostSlots>& hosts, bool for_display) {
  Words names;
  for (const HostSlots& host : hosts) names.insert(names.end(), std::max(host.ranks, 1), host.name);
  std::string list = fmt::format("{}", fmt::join(names, ","));
  if (list.size() > kMaxListBytes && !for_display)
    list = file_with(fmt::format("{}\n", fmt::join(names, "\n")));
  return {"--distribution=arbitrary", "--nodelist", list, "-n", std::to_string(names.size())};
}

// PALS takes no count beside a name. Uneven counts need a line for each rank, as PBS writes them.
Words pals_flags(const std::vector<HostSlots>& listed, bool for_display) {
  const std::vector<HostSlots> hosts = added_up(listed);
  const bool is_even = std::ranges::all_of(
      hosts, [&](const HostSlots& host) { return host.ranks == hosts.front().ranks; });
  Words names;
  int ranks = 0;
  for (const HostSlots& host : hosts) {
    names.insert(names.end(), is_even ? 1 : std::max(host.ranks, 1), host.name);
    ranks += std::max(host.ranks, 1);
  }
  Words words = {"--hosts", fmt::format("{}", fmt::join(names, ","))};
  if (!for_display && (!is_even || words.back().size() > kMaxListBytes))
    words = {"--hostfile", file_with(fmt::format("{}\n", fmt::join(names, "\n")))};
  if (is_even) words.insert(words.end(), {"--ppn", std::to_string(ranks / std::ssize(hosts))});
  words.insert(words.end(), {"-n", std::to_string(ranks)});
  return words;
}

// Cray's launcher has the name mpiexec too, in a folder such as /opt/cray/pals/1.7/bin.
bool is_pals(const std::string& launcher) {
  return matches_any(real_path(find_program(launcher, current_environment())),
                     {"*/pals/*", "*/cray-pals*"});
}

const char* flag_for_ranks_per_host(Dialect dialect) {
  if (dialect == Dialect::srun) return "--ntasks-per-node";
  if (dialect == Dialect::pals) return "--ppn";
  return dialect == Dialect::open_mpi ? "-N" : "-ppn";
}

Words host_flags(const harness::Variant& variant, bool for_display) {
  const std::vector<HostSlots>& listed = variant.placement.hosts;
  const Dialect dialect = dialect_of(variant);
  const bool open_mpi = dialect == Dialect::open_mpi;
  Words entries;
  std::string lines;
  // Intel's -hosts ignores the counts, and fills the first host.
  bool needs_file = dialect == Dialect::plain || variant.library.name == "Intel MPI";
  for (const HostSlots& host : open_mpi ? added_up(listed) : listed) {
    entries.push_back(with_count(host, ":"));
    lines += line_of(host, dialect) + '\n';
    needs_file =
        needs_file || !host.user.empty() || !host.keys.empty() || (open_mpi && host.ranks == 0);
  }
  if (for_display || (!needs_file && lines.size() <= kMaxListBytes))
    return {open_mpi ? "--host" : "-hosts", fmt::format("{}", fmt::join(entries, ","))};
  return {open_mpi ? "--hostfile" : "-machinefile", file_with(lines)};
}

std::string word_after(const std::string& line, std::string_view mark) {
  const std::size_t start = line.find(mark) + mark.size();
  return line.substr(start, line.find_first_of(" :", start) - start);
}

}  // namespace

bool is_launcher(const std::filesystem::path& program) {
  return matches_any(program.filename(), {"mpiexec*", "mpirun*", "prte*", "orte*", "*hydra*"});
}

std::string launcher_among(const Words& words) {
  const auto found = std::ranges::find_if(words, [](const std::string& word) {
    return !matches_any(word, {"-*", "[!/]*=*"}) &&
           (is_launcher(word) || matches_any(word, {"srun", "*/srun"}));
  });
  return found == words.end() ? "" : *found;
}

Dialect dialect_of(const harness::Variant& variant) {
  const std::string launcher = launcher_among(variant.launcher);
  if (std::filesystem::path(launcher).filename() == "srun") return Dialect::srun;
  if (is_pals(launcher)) return Dialect::pals;
  const std::string& name = variant.library.name;
  if (variant.library.is_open_mpi()) return Dialect::open_mpi;
  return name == "MPICH" || name == "MVAPICH" || name == "Intel MPI" ? Dialect::hydra
                                                                     : Dialect::plain;
}

Words placement_flags(const harness::Variant& variant, bool for_display) {
  const harness::Placement& placement = variant.placement;
  const Dialect dialect = dialect_of(variant);
  Words words;
  if (!placement.hosts.empty()) {
    if (dialect == Dialect::srun) return srun_flags(placement.hosts, for_display);
    if (dialect == Dialect::pals) return pals_flags(placement.hosts, for_display);
    words = host_flags(variant, for_display);
  } else if (placement.ranks_per_host) {
    words = {flag_for_ranks_per_host(dialect), std::to_string(*placement.ranks_per_host)};
  }
  if (placement.ranks) words.insert(words.end(), {"-n", std::to_string(*placement.ranks)});
  return words;
}

bool places_ranks(const Words& launcher) {
  return std::ranges::any_of(launcher, [](const std::string& word) {
    return matches_any(
               word, {"-[Hf]", "-[Nw]*", "-host*", "--host*", "-*machine*", "--node*", "-*map-by*",
                      "-*mapby*", "-*rankfile*", "-*ppn*", "-perhost", "-*per*node*"}) &&
           !word.starts_with("-wd") && !word.starts_with("-with");
  });
}

bool seems_to_use_one_host(const harness::Variant& variant) {
  const harness::Placement& placement = variant.placement;
  if (!placement.hosts.empty()) return added_up(placement.hosts).size() == 1;
  return placement.ranks && !placement.ranks_per_host && !variant.launcher.empty() &&
         !places_ranks(variant.launcher) && dialect_of(variant) != Dialect::srun;
}

std::string host_lost_in(const std::string& line) {
  if (matches_any(line, {"*Remote daemon*on node *", "*noticed that process rank*on node *"}))
    return word_after(line, "on node ");
  if (matches_any(line, {"=   PID * RUNNING AT *"})) return word_after(line, "RUNNING AT ");
  if (matches_any(line, {"srun: error: *: task*: Killed"})) return word_after(line, "error: ");
  return "";
}

}  // namespace commtest::launch
