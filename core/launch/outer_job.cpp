#include "core/launch/outer_job.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <initializer_list>

#include "core/launch/proc_fs.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

std::optional<int> number(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  if (found == environment.end()) return std::nullopt;
  const std::string& text = found->second;
  int value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return {};
  return value;
}

// MCA parameters by which a launcher tells its own daemons and ranks about one job.
bool is_job_parameter(const std::string& name) {
  return matches_any(name, {"PREFIXES",
                            "ess",
                            "ess_*",
                            "pmix",
                            "plm",
                            "num_procs",
                            "initial_wdir",
                            "cpu_type",
                            "mpi_oversubscribe",
                            "mpi_ft_enable",
                            "prte_enable_ft",
                            "*_RUNTIME_QUERY_hint",
                            "*_uri",
                            "*_session_dir",
                            "pmix_session_server",
                            "orte_app_num",
                            "orte_bound_at_launch",
                            "orte_ess_*",
                            "orte_launch",
                            "orte_num_*",
                            "orte_node_regex",
                            "orte_precondition_transports",
                            "orte_base_applied_binding",
                            "orte_tmpdir_base"});
}

bool is_job_variable(const std::string& name) {
  if (matches_any(name, {"OMPI_MCA_*", "PRTE_MCA_*", "PMIX_MCA_*"})) {
    return is_job_parameter(name.substr(std::size("OMPI_MCA")));
  }
  if (matches_any(name, {"OMPI_ALLOW_RUN_AS_ROOT*", "*_PREFIX", "HYDRA_LAUNCHER*",
                         "HYDRA_BOOTSTRAP*", "HYDRA_IFACE"})) {
    return false;
  }
  return matches_any(name, {"OMPI_*", "PMIX_*", "PRTE_*", "OPAL_*", "ORTE_*", "PMI_*", "HYDI_*",
                            "HYDRA_*", "MPI_LOCAL*", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME"});
}

// The nearest launcher or daemon above this process, then those directly above that one.
std::vector<pid_t> launchers_above() {
  std::vector<pid_t> launchers;
  for (pid_t process = getppid(); process > 1; process = parent_of(process)) {
    const std::string name = std::filesystem::path(executable_of(process)).filename();
    if (matches_any(name, {"prte", "prted", "prterun", "orterun", "orted", "*hydra*"})) {
      launchers.push_back(process);
    } else if (!launchers.empty()) {
      break;
    }
  }
  return launchers;
}

}  // namespace

std::optional<OuterJob> find_outer_job(const Environment& environment) {
  // A batch script and an interactive shell are steps too, but their ids do not fit an int.
  const bool in_step = number(environment, "SLURM_STEP_ID").has_value();
  const bool by_hydra = environment.contains("MPI_LOCALRANKID");
  const auto job = [&](const char* rank, const char* size, bool slurm) -> std::optional<OuterJob> {
    if (!number(environment, rank) || !number(environment, size)) return std::nullopt;
    const auto ft = environment.find("OMPI_MCA_mpi_ft_enable");
    return OuterJob{*number(environment, rank), *number(environment, size), slurm,
                    ft != environment.end() && matches_any(ft->second, {"1", "true"})};
  };
  if (auto found = job("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", false)) return found;
  if (auto found = job("PMI_RANK", "PMI_SIZE", in_step && !by_hydra)) return found;
  return in_step ? job("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", true) : std::nullopt;
}

std::optional<int> allocation_size(const Environment& environment) {
  if (scheduler_job_id(environment).empty()) return std::nullopt;
  for (const char* name : {"SLURM_NTASKS", "PBS_NP", "LSB_DJOB_NUMPROC"}) {
    if (const auto size = number(environment, name)) return size;
  }
  return 0;
}

std::string scheduler_job_id(const Environment& environment) {
  for (const char* name : {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"}) {
    if (environment.contains(name)) return environment.at(name);
  }
  return "";
}

std::vector<std::string> settings_among(const std::vector<std::string>& launcher_arguments) {
  std::vector<std::string> kept;
  const auto& words = launcher_arguments;
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    const std::string& flag = words[i];
    const std::string name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
    if (name == flag) continue;
    if (matches_any(name, {"mca", "gmca", "omca", "prtemca", "pmixmca"}) && i + 2 < words.size()) {
      if (!is_job_parameter(words[i + 1]))
        kept.insert(kept.end(), {flag, words[i + 1], words[i + 2]});
      i += 2;
    } else if (name == "x") {
      // The value is in this rank's environment, and so in the inner launcher's.
      const std::string& assignment = words[++i];
      kept.insert(kept.end(), {flag, assignment.substr(0, assignment.find('='))});
    } else if (matches_any(name, {"bind-to", "tune", "prefix", "launcher", "launcher-exec",
                                  "bootstrap", "bootstrap-exec", "iface"})) {
      kept.insert(kept.end(), {flag, words[++i]});
    }
  }
  return kept;
}

Environment without_job_variables(const Environment& environment) {
  Environment kept = environment;
  std::erase_if(kept, [](const auto& variable) { return is_job_variable(variable.first); });
  return kept;
}

std::string nearest_launcher() {
  const std::vector<pid_t> launchers = launchers_above();
  return launchers.empty() ? "" : executable_of(launchers.front());
}

std::vector<std::string> outer_launchers_settings() {
  const std::vector<pid_t> launchers = launchers_above();
  if (launchers.empty()) return {};
  // The launcher's arguments end with this program's own.
  std::vector<std::string> arguments = arguments_of(launchers.back());
  arguments.erase(std::ranges::find(arguments, arguments_of(getpid()).front()), arguments.end());
  return settings_among(arguments);
}

std::optional<cpu_set_t> outer_launchers_cpus() {
  const std::vector<pid_t> launchers = launchers_above();
  cpu_set_t cpus{};
  if (launchers.empty() || sched_getaffinity(launchers.back(), sizeof cpus, &cpus) != 0) return {};
  return cpus;
}

Environment environment_for_inner_launcher() {
  Environment environment = current_environment();
  // Open MPI 5 hides its own settings, the ssh agent among them, from the ranks.
  if (const std::vector<pid_t> launchers = launchers_above(); !launchers.empty()) {
    for (const auto& variable : parse_environment(environment_of(launchers.back()))) {
      if (matches_any(variable.first, {"PRTE_MCA_*", "PMIX_MCA_*", "OMPI_MCA_*"}))
        environment.insert(variable);
    }
  }
  return without_job_variables(environment);
}

Environment mpi_settings(const Environment& environment) {
  Environment settings = without_job_variables(environment);
  std::erase_if(settings, [](const auto& variable) {
    return !matches_any(variable.first,
                        {"OMPI_MCA_*", "PRTE_MCA_*", "PMIX_MCA_*", "MPIR_CVAR_*", "MPICH_*",
                         "MVP_*", "MV2_*", "I_MPI_*", "UCX_*", "FI_*", "LD_PRELOAD"}) ||
           matches_any(variable.first, {"*KEY*", "*TOKEN*", "*SECRET*", "*PASSW*"});
  });
  return settings;
}

}  // namespace commtest::launch
