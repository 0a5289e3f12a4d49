#include "core/launch/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/launch/proc_fs.hpp"
#include "core/support/machine.hpp"

namespace commtest::launch {
namespace {

namespace fs = std::filesystem;

// Well under the kernel's limit of 128 KiB for one argument.
constexpr std::size_t kSpecBytesPerArgument = 60000;

bool is_open_mpi(const harness::Library& library) { return library.name == "Open MPI"; }

bool mentions(const std::vector<std::string>& words, std::string_view part) {
  return std::ranges::any_of(words, [&](const auto& word) { return word.find(part) != word.npos; });
}

}  // namespace

std::string find_launcher(const harness::Library& library) {
  std::error_code absent;
  const fs::path prefix = fs::weakly_canonical(library.path, absent).parent_path().parent_path();
  // Debian keeps several MPIs in one folder, and tells their launchers apart by a suffix.
  const std::string suffixed = is_open_mpi(library) ? "mpiexec.openmpi" : "mpiexec.mpich";
  for (const std::string& name : {(prefix / "bin/mpiexec").string(), suffixed,
                                  std::string("mpiexec"), std::string("mpirun")}) {
    if (std::string path = find_program(name); !path.empty()) return path;
  }
  return "";
}

Launcher::Launcher(std::vector<std::string> program, const harness::Library& library,
                   Inheritance inherited)
    : program_(std::move(program)), dialect_(Dialect::plain), inherited_(std::move(inherited)) {
  if (fs::path(program_.front()).filename() == "srun") {
    dialect_ = Dialect::srun;
  } else if (is_open_mpi(library)) {
    dialect_ = Dialect::open_mpi;
  } else if (library.name == "MPICH" || library.name == "MVAPICH" || library.name == "Intel MPI") {
    dialect_ = Dialect::hydra;
  }
}

void Launcher::set_size(std::optional<int> ranks, std::string hostfile) {
  ranks_ = ranks;
  if (hostfile.empty()) return;
  const char* flag = dialect_ == Dialect::open_mpi ? "--hostfile" : "-machinefile";
  placement_ = {dialect_ == Dialect::srun ? "--nodefile" : flag, std::move(hostfile)};
}

void Launcher::keep_placement(const std::vector<harness::Host>& hosts) {
  const bool only_here = hosts.size() == 1 && hosts.front().name == machine::host_name();
  if (only_here || dialect_ == Dialect::srun || dialect_ == Dialect::plain) return;
  std::vector<std::string> slots;
  slots.reserve(hosts.size());
  for (const auto& host : hosts) {
    slots.push_back(fmt::format("{}:{}", host.launcher_name, host.ranks.size()));
  }
  placement_ = {dialect_ == Dialect::open_mpi ? "--host" : "-hosts",
                fmt::format("{}", fmt::join(slots, ","))};
}

std::vector<std::string> Launcher::prefix(JobKind kind) const {
  std::vector<std::string> words = program_;
  words.insert(words.end(), inherited_.flags.begin(), inherited_.flags.end());
  if (kind.fault_tolerant && dialect_ == Dialect::open_mpi && !mentions(words, "with-ft")) {
    words.insert(words.end(), {"--with-ft", "ulfm"});
  }
  words.insert(words.end(), placement_.begin(), placement_.end());
  if (ranks_) words.insert(words.end(), {"-n", std::to_string(*ranks_)});
  return words;
}

std::vector<std::string> Launcher::command(JobKind kind, const harness::JobSpec& spec) const {
  std::vector<std::string> words = prefix(kind);
  words.insert(words.end(), {executable_of(getpid()), std::string(harness::kWorkerArgument)});
  const std::string text = encode(spec);
  // The leading letter keeps a launcher from taking a piece for one of its own flags.
  for (std::size_t at = 0; at < text.size(); at += kSpecBytesPerArgument) {
    words.push_back("j" + text.substr(at, kSpecBytesPerArgument));
  }
  return words;
}

// Each of these is a default: a variable or a flag that the user gave wins.
Environment Launcher::environment(JobKind kind) const {
  Environment variables = inherited_.environment;
  // Slurm would hold each job back until the outer one, or its neighbours, gave up their CPUs.
  if (variables.contains("SLURM_JOB_ID")) variables.insert({"SLURM_OVERLAP", "1"});
  if (dialect_ != Dialect::open_mpi) return variables;
  if (geteuid() == 0) {
    variables.insert({{"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"}});
  }
  // Without "slot", Open MPI 5 puts every rank on the first host.
  variables.insert({{"PRTE_MCA_rmaps_default_mapping_policy", "slot:oversubscribe"},
                    {"OMPI_MCA_rmaps_base_oversubscribe", "1"}});
  // The usual MPI_Finalize waits for the dead, now and then for ever.
  if (kind.fault_tolerant) variables.insert({"OMPI_MCA_async_mpi_finalize", "1"});
  if (kind.overlaps) {
    variables.insert({"OMPI_MCA_mpi_yield_when_idle", "1"});
    if (!mentions(prefix(kind), "bind-to")) {
      variables.insert({"OMPI_MCA_hwloc_base_binding_policy", "none"});
    }
  }
  return variables;
}

}  // namespace commtest::launch
