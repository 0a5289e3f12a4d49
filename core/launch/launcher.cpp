#include "core/launch/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "core/harness/worker_command.hpp"
#include "core/support/machine.hpp"

namespace commtest::launch {
namespace {

enum class Dialect { open_mpi, hydra, srun, plain };

Dialect dialect_of(const harness::Variant& variant) {
  if (std::filesystem::path(variant.launcher.front()).filename() == "srun") return Dialect::srun;
  const std::string& name = variant.library.name;
  if (variant.library.abi == "openmpi") return Dialect::open_mpi;
  return name == "MPICH" || name == "MVAPICH" || name == "Intel MPI" ? Dialect::hydra
                                                                     : Dialect::plain;
}

bool mentions(const std::vector<std::string>& words, std::string_view part) {
  return std::ranges::any_of(words, [&](const auto& word) { return word.find(part) != word.npos; });
}

std::vector<std::string> host_flags(const harness::Placement& placement, Dialect dialect) {
  if (!placement.hostfile.empty()) {
    const char* flag = dialect == Dialect::open_mpi ? "--hostfile" : "-machinefile";
    return {dialect == Dialect::srun ? "--nodefile" : flag, placement.hostfile};
  }
  if (placement.hosts.empty() || dialect == Dialect::srun || dialect == Dialect::plain) return {};
  std::vector<std::string> slots;
  for (const auto& [name, ranks] : placement.hosts)
    slots.push_back(fmt::format("{}:{}", name, ranks));
  return {dialect == Dialect::open_mpi ? "--host" : "-hosts",
          fmt::format("{}", fmt::join(slots, ","))};
}

class LaunchedJob : public ChildJob {
 public:
  using ChildJob::ChildJob;

  void stop() override { signal(SIGTERM); }

  Ending ending(bool stop_was_asked, std::size_t /*hosts*/) override {
    Ending end = ending_of("the launcher");
    end.interrupted = stop_was_asked;
    return end;
  }
};

}  // namespace

harness::Placement same_placement(const std::vector<harness::Host>& hosts) {
  harness::Placement placement{.ranks = 0};
  for (const auto& host : hosts) {
    *placement.ranks += host.ranks.size();
    placement.hosts.push_back({host.launcher_name, host.ranks.size()});
  }
  if (hosts.size() == 1 && hosts.front().name == machine::host_name()) placement.hosts.clear();
  return placement;
}

std::vector<std::string> launcher_prefix(const harness::Variant& variant) {
  const Dialect dialect = dialect_of(variant);
  std::vector<std::string> words = variant.launcher;
  if (variant.fault_tolerant && dialect == Dialect::open_mpi && !mentions(words, "with-ft")) {
    words.insert(words.end(), {"--with-ft", "ulfm"});
  }
  std::ranges::move(host_flags(variant.placement, dialect), std::back_inserter(words));
  if (const auto ranks = variant.placement.ranks)
    words.insert(words.end(), {"-n", std::to_string(*ranks)});
  return words;
}

std::unique_ptr<JobProcess> Launcher::start(const harness::Variant& variant,
                                            const harness::JobSpec& spec, bool shares_cores) {
  std::vector<std::string> words = launcher_prefix(variant);
  const harness::WorkerCommand worker{harness::WorkerRole::launched, variant.library.path, spec};
  std::ranges::move(worker.words(), std::back_inserter(words));
  Pipe output;
  Pipe errors;
  const pid_t child = spawn(words, environment(variant, shares_cores), output.write_end.get(),
                            errors.write_end.get());
  std::vector<JobProcess::Stream> streams;
  streams.push_back({std::move(output.read_end)});
  streams.push_back({std::move(errors.read_end)});
  return std::make_unique<LaunchedJob>(child, std::move(streams));
}

// Each that is inserted is a default: a variable or a flag that the user gave wins.
Environment Launcher::environment(const harness::Variant& variant, bool shares_cores) const {
  Environment variables = variant.environment;
  variables.insert(inherited_.begin(), inherited_.end());
  // Slurm would hold each job back until the outer one, or its neighbours, gave up their CPUs.
  if (variables.contains("SLURM_JOB_ID")) variables.insert({"SLURM_OVERLAP", "1"});
  if (dialect_of(variant) != Dialect::open_mpi) return variables;
  if (geteuid() == 0) {
    variables.insert({{"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"}});
  }
  // Without "slot", Open MPI 5 puts every rank on the first host.
  variables.insert({{"PRTE_MCA_rmaps_default_mapping_policy", "slot:oversubscribe"},
                    {"OMPI_MCA_rmaps_base_oversubscribe", "1"}});
  // The usual MPI_Finalize waits for the dead, now and then for ever.
  if (variant.fault_tolerant) variables.insert({"OMPI_MCA_async_mpi_finalize", "1"});
  if (shares_cores) {
    variables.insert({"OMPI_MCA_mpi_yield_when_idle", "1"});
    if (!mentions(variant.launcher, "bind-to")) {
      variables.insert({"OMPI_MCA_hwloc_base_binding_policy", "none"});
    }
  }
  return variables;
}

}  // namespace commtest::launch
