#include "core/launch/outer_launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/launch/proc_fs.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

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
                            "HYDRA_*", "MPI_LOCAL*", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "PALS_*ID",
                            "PALS_APINFO", "PALS_LOCAL_*", "PALS_SPOOL_DIR", "PALS_FD"});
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

// It has the launcher's choice of `plm`, which may not be the user's.
bool is_daemon(const std::string& program) {
  return matches_any(std::filesystem::path(program).filename(), {"prted", "orted", "*_proxy"});
}

struct Flag {
  std::size_t values = 0;
  bool is_repeated = false;  // for fresh jobs
};

// None if it is not known here.
std::optional<Flag> flag_named(const std::string& name) {
  if (matches_any(name, {"mca", "gmca", "omca", "prtemca", "pmixmca"})) return Flag{2, true};
  if (matches_any(name, {"genv", "env"})) return Flag{2, false};
  if (matches_any(name,
                  {"x", "bind-to", "bindto", "tune", "am", "prefix", "launcher", "launcher-exec",
                   "bootstrap", "bootstrap-exec", "iface", "cpu-set", "cpu-list"})) {
    return Flag{1, true};
  }
  if (matches_any(name, {"bind-to-*", "oversubscribe", "use-hwthread-cpus", "allow-run-as-root",
                         "fwd-environment", "pmi-port"})) {
    return Flag{0, true};
  }
  if (matches_any(name,
                  {"map-by", "mapby", "rank-by", "rankby", "H", "host", "hosts", "f", "*file", "wd",
                   "wdir", "path", "output*", "display", "stdin", "rmk", "demux", "*envlist"})) {
    return Flag{1, false};
  }
  return std::nullopt;
}

bool is_secret_assignment(const std::string& word) {
  const std::size_t equals = word.find('=');
  return equals != std::string::npos && harness::is_secret(word.substr(0, equals));
}

}  // namespace

LauncherArguments settings_among(const std::vector<std::string>& words,
                                 const std::string& program) {
  LauncherArguments kept;
  const auto is_program = [&](const std::string& word) {
    return word == program || !find_program(word, current_environment()).empty();
  };
  for (auto word = words.begin() + (words.empty() ? 0 : 1); word != words.end();) {
    if (!word->starts_with('-')) {
      const auto end = std::find(word, words.end(), ":");
      if (const auto own = std::find(word, end, program); own != end) {
        std::remove_copy_if(word, own, std::back_inserter(kept.wrapper), is_secret_assignment);
        break;
      }
      word = end == words.end() ? end : end + 1;
      continue;
    }
    std::vector<std::string> given = {*word++};
    if (const std::size_t equals = given[0].find('='); equals != std::string::npos)
      given = {given[0].substr(0, equals), given[0].substr(equals + 1)};
    const std::string name =
        given[0].substr(std::min(given[0].find_first_not_of('-'), given[0].size()));
    const bool value_may_follow =
        word != words.end() && !word->starts_with('-') && !is_program(*word);
    const Flag flag = flag_named(name).value_or(Flag{value_may_follow ? 1U : 0U});
    // Hydra also takes -genv NAME=VALUE.
    const bool is_joined =
        name.ends_with("env") && word != words.end() && word->find('=') != std::string::npos;
    while (given.size() <= flag.values - (is_joined && flag.values == 2 ? 1 : 0) &&
           word != words.end())
      given.push_back(*word++);
    // Hydra cuts its own argument a:1,b:1 into four.
    while (matches_any(name, {"host", "hosts", "hostlist"}) && word != words.end() &&
           !word->starts_with('-') && !is_program(*word))
      ++word;
    if (!flag.is_repeated || given.size() != flag.values + 1) continue;
    if (name.ends_with("mca") && is_job_parameter(given[1]) &&
        (given[1] != "plm" || is_daemon(words[0])))
      continue;
    // The value is in this rank's environment, and so in the inner launcher's.
    if (name == "x") given[1].resize(std::min(given[1].find('='), given[1].size()));
    std::ranges::move(given, std::back_inserter(kept.flags));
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

LauncherArguments outer_launchers_arguments() {
  const std::vector<pid_t> launchers = launchers_above();
  if (launchers.empty()) return {};
  return settings_among(arguments_of(launchers.back()), arguments_of(getpid()).front());
}

std::set<std::string> variables_given_to_ranks() {
  const std::vector<pid_t> launchers = launchers_above();
  if (launchers.empty()) return {};
  Environment above = parse_environment(environment_of(launchers.front()));
  std::set<std::string> names;
  for (const auto& [name, value] : without_job_variables(current_environment())) {
    // Shells and launchers set these for themselves.
    if (above[name] != value && !harness::is_carried(name) &&
        !matches_any(name, {"_",          "PWD",
                            "OLDPWD",     "SHLVL",
                            "PATH",       "HOSTNAME",
                            "SLURM*",     "OMPI_*",
                            "PRTE_*",     "PMIX_*",
                            "OPAL_*",     "HWLOC_*",
                            "I_MPI_*",    "MPI_*",
                            "ZES_*",      "*_NO_BACKTRACE",
                            "GFORTRAN_*", "*_VISIBLE_DEVICES",
                            "HCCL_IF_IP", "*[!A-Za-z0-9_]*"})) {
      names.insert(name);
    }
  }
  return names;
}

std::optional<cpu_set_t> outer_launchers_cpus() {
  const std::vector<pid_t> launchers = launchers_above();
  cpu_set_t cpus{};
  if (launchers.empty() || sched_getaffinity(launchers.back(), sizeof cpus, &cpus) != 0) return {};
  return cpus;
}

Environment environment_for_inner_launcher() {
  Environment environment = without_job_variables(current_environment());
  const std::vector<pid_t> launchers = launchers_above();
  if (launchers.empty()) return environment;
  const bool is_users = !is_daemon(executable_of(launchers.back()));
  // Open MPI 5 hides its own settings, the ssh agent among them, from the ranks.
  for (const auto& [name, value] : parse_environment(environment_of(launchers.back()))) {
    if (matches_any(name, {"PRTE_MCA_*", "PMIX_MCA_*", "OMPI_MCA_*"}) &&
        (!is_job_variable(name) || (is_users && name.ends_with("_MCA_plm")))) {
      environment.emplace(name, value);
    }
  }
  return environment;
}

Environment mpi_settings(const Environment& environment) {
  Environment settings = without_job_variables(environment);
  std::erase_if(settings, [](const auto& variable) {
    const std::string& name = variable.first;
    return harness::is_secret(name) ||
           !(harness::is_carried(name) ||
             matches_any(name, {"OMPI_MCA_*", "PRTE_MCA_*", "PMIX_MCA_*", "I_MPI_*"}));
  });
  return settings;
}

}  // namespace commtest::launch
