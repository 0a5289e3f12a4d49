#include "core/launch/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fcntl.h>
#include <algorithm>
#include <csignal>
#include <functional>

#include "core/harness/record.hpp"
#include "core/harness/worker_command.hpp"
#include "core/launch/dialect.hpp"
#include "core/launch/mca_settings.hpp"
#include "core/launch/session_folder.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

// Well under the kernel's limit of 128 KiB for one argument.
constexpr std::size_t kMaxSpecArgumentBytes = 60000;
constexpr const char* kUcxHooks = "UCX_MEM_MMAP_HOOK_MODE";

bool mentions(const std::vector<std::string>& words, std::string_view part) {
  return std::ranges::any_of(words, [&](const auto& word) { return word.find(part) != word.npos; });
}

class LaunchedJob : public ChildJob {
 public:
  LaunchedJob(pid_t launcher, std::vector<Stream> streams, Pipe input, std::string unsent,
              std::function<void()> after_death)
      : ChildJob(launcher, std::move(streams)),
        input_(std::move(input)),
        text_(std::move(unsent)),
        after_death_(std::move(after_death)) {
    fcntl(input_.write_end.get(), F_SETFL, O_NONBLOCK);
  }

  void feed() override {
    const std::string_view piece = std::string_view(text_).substr(sent_, harness::kInputPieceBytes);
    write_all(input_.write_end.get(), piece);
    sent_ += piece.size();
    if (sent_ == text_.size()) input_.write_end.reset();
  }

  std::optional<int> wait_status() override {
    const std::optional<int> status = ChildJob::wait_status();
    if (status && WIFSIGNALED(*status) && after_death_) std::exchange(after_death_, {})();
    return status;
  }

  void stop() override { signal(SIGTERM); }

  Ending ending(bool stop_was_asked, std::size_t /*hosts*/) override {
    Ending end = ending_of("the launcher");
    end.interrupted = stop_was_asked;
    return end;
  }

 private:
  Pipe input_;
  std::string text_;
  std::size_t sent_ = 0;
  std::function<void()> after_death_;
};

// What ranks need until they have the rest.
harness::JobSpec beginning_of(harness::JobSpec spec, std::size_t length) {
  spec.settings.table.reset();
  spec.settings.suite_options.clear();
  spec.trials = {.witness_of = spec.trials.witness_of};
  spec.steps.resize(std::min<std::size_t>(1, spec.steps.size()));
  spec.bytes_on_input = length;
  return spec;
}

// Whether the user's own words decide about the variable, as in -x A=1, -genv A 1 or env -u A.
bool decides(const std::vector<std::string>& words, const std::string& name) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i].starts_with(name + "=") || (words[i] == name && !words[i - 1].ends_with("-x")))
      return true;
  }
  return false;
}

// ULFM works with ob1 alone, and `--with-ft ulfm` asks for that more weakly than a user can.
void select_ob1(std::vector<std::string>& words) {
  for (std::size_t i = 1; i + 2 < words.size(); ++i) {
    if (words[i].ends_with("mca") && words[i + 1] == "pml") words[i + 2] = "ob1";
  }
}

// The setting is part of the mapping, so the site's own must be repeated. Without "slot", Open MPI
// 5 puts every rank on the first host.
void allow_oversubscription(const harness::Library& library, Environment& variables) {
  std::string policy = site_mapping(library.path, variables);
  if (policy.empty()) policy = "slot";
  if (!matches_any(policy, {"*oversubscribe*", "*OVERSUBSCRIBE*"})) policy += ":oversubscribe";
  for (const char* first_name : {"PRTE_MCA_mapby", "PRTE_MCA_map_by"}) variables.erase(first_name);
  variables["PRTE_MCA_rmaps_default_mapping_policy"] = policy;
  variables.insert({"OMPI_MCA_rmaps_base_oversubscribe", "1"});
}

// For a job that is expected to hang. Ranks that merely yield take their full share of the cores.
void sleep_when_idle(Environment& variables) {
  variables.insert({{"OMPI_MCA_threads_pthreads_yield_strategy", "nanosleep"},
                    {"OMPI_MCA_threads_pthreads_nanosleep_time", "300000"}});
}

std::vector<std::string> prefix_of(const harness::Variant& variant, bool for_display) {
  const Dialect dialect = dialect_of(variant);
  std::vector<std::string> words = variant.launcher;
  if (variant.fault_tolerant && dialect == Dialect::open_mpi && !mentions(words, "with-ft")) {
    select_ob1(words);
    words.insert(words.end(), {"--with-ft", "ulfm"});
  }
  std::ranges::move(placement_flags(variant, for_display), std::back_inserter(words));
  return words;
}

}  // namespace

std::vector<std::string> launcher_prefix(const harness::Variant& variant) {
  return prefix_of(variant, true);
}

bool complains_of_slots(const std::string& output) {
  return matches_any(
      output, {"*not enough slots available*", "*are already filled*", "*than the ppr for*"});
}

std::unique_ptr<JobProcess> Launcher::start(const harness::Variant& variant,
                                            const harness::JobSpec& spec, bool shares_cores) {
  std::string text = dump_json(spec);
  if (text.size() <= kMaxSpecArgumentBytes) text.clear();
  const harness::WorkerCommand worker{harness::WorkerRole::launched, variant.library.path,
                                      text.empty() ? spec : beginning_of(spec, text.size())};
  Environment variables = environment(variant, shares_cores);
  if (shares_cores && spec.trials.trial_seconds > 0 && dialect_of(variant) == Dialect::open_mpi)
    sleep_when_idle(variables);
  // The launcher takes only its own variables to other hosts unasked.
  harness::Variant with_defaults = variant;
  if (const auto hooks = variables.find(kUcxHooks); hooks != variables.end())
    with_defaults.environment.insert(*hooks);
  std::vector<std::string> words = prefix_of(variant, false);
  std::ranges::move(carrying_words(with_defaults), std::back_inserter(words));
  std::ranges::move(worker.words(), std::back_inserter(words));
  Pipe input;
  Pipe output;
  Pipe errors;
  const pid_t child = spawn(words, variables, output.write_end.get(), errors.write_end.get(),
                            text.empty() ? -1 : input.read_end.get());
  std::vector<JobProcess::Stream> streams;
  streams.push_back({std::move(output.read_end)});
  streams.push_back({std::move(errors.read_end)});
  std::function<void()> after_death;
  if (dialect_of(variant) == Dialect::open_mpi)
    after_death = [=] { remove_session_folder(child, variables); };
  return std::make_unique<LaunchedJob>(child, std::move(streams), std::move(input), std::move(text),
                                       std::move(after_death));
}

Environment Launcher::carried(const harness::Variant& variant) const {
  Environment variables = variant.environment;
  variables.insert(inherited_.begin(), inherited_.end());
  std::erase_if(variables, [&](const auto& variable) {
    const auto& [name, value] = variable;
    return value.empty() || decides(variant.launcher, name) ||
           !(harness::is_carried(name) || variant.carried.contains(name));
  });
  return variables;
}

Environment Launcher::promised(const harness::Variant& variant) const {
  Environment variables = carried(variant);
  for (auto& [name, value] : variables) {
    // A wrapper may give each rank a value of its own.
    if (!harness::is_carried(name) || (!variant.wrapper.empty() && name != harness::kPreload))
      value = harness::JobFacts::kUndisclosed;
  }
  return variables;
}

// Hydra, srun and PALS pass on the whole environment.
std::vector<std::string> Launcher::carrying_words(const harness::Variant& variant) const {
  std::vector<std::string> words;
  std::vector<std::string> assignments;
  // Open MPI 4 refuses -x where a site has set mca_base_env_list.
  const bool takes_flags = !variant.library.is_open_mpi_before_5();
  for (const auto& [name, value] :
       dialect_of(variant) == Dialect::open_mpi ? carried(variant) : Environment()) {
    if (std::ranges::count(variant.launcher, name) > 0) continue;
    if (takes_flags || harness::is_secret(name)) {
      words.insert(words.end(), {"-x", name});
    } else {
      assignments.push_back(fmt::format("{}={}", name, value));
    }
  }
  if (!assignments.empty()) words.emplace_back("env");
  std::ranges::move(assignments, std::back_inserter(words));
  std::ranges::copy(variant.wrapper, std::back_inserter(words));
  return words;
}

// Each that is inserted is a default: a variable or a flag that the user gave wins.
Environment Launcher::environment(const harness::Variant& variant, bool shares_cores) const {
  Environment variables = variant.environment;
  variables.insert(inherited_.begin(), inherited_.end());
  // Slurm would hold each job back until the outer one, or its neighbours, gave up their CPUs.
  if (variables.contains("SLURM_JOB_ID")) variables.insert({"SLURM_OVERLAP", "1"});
  if (dialect_of(variant) == Dialect::srun) {
    variables["SLURM_EXPORT_ENV"] = "ALL";
    variables["SLURM_STDINMODE"] = "0";
  }
  // Under a scheduler, Intel's launcher would put its placement before that of the flags.
  if (variant.library.name == "Intel MPI" &&
      (!variant.placement.hosts.empty() || variant.placement.ranks_per_host)) {
    variables.insert({"I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", "0"});
  }
  if (dialect_of(variant) != Dialect::open_mpi) return variables;
  if (geteuid() == 0) {
    variables.insert({{"OMPI_ALLOW_RUN_AS_ROOT", "1"}, {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"}});
  }
  if (variant.oversubscribes) allow_oversubscription(variant.library, variables);
  if (variant.fault_tolerant) variables["OMPI_MCA_pml"] = "ob1";
  // UCX's hooks into mmap() take half of a launch. ULFM does not run over UCX, and from release 5
  // Open MPI tells UCX of freed memory through hooks of its own.
  if (variant.fault_tolerant || (shares_cores && !variant.library.is_open_mpi_before_5()))
    variables.insert({kUcxHooks, "none"});
  // The usual MPI_Finalize waits for the dead, now and then for ever.
  if (variant.fault_tolerant) variables.insert({"OMPI_MCA_async_mpi_finalize", "1"});
  if (shares_cores) {
    variables.insert({"OMPI_MCA_mpi_yield_when_idle", "1"});
    if (!mentions(variant.launcher, "bind-to") && !mentions(variant.launcher, "bindto")) {
      variables.insert({{"OMPI_MCA_hwloc_base_binding_policy", "none"},
                        {"PRTE_MCA_hwloc_default_binding_policy", "none"}});
    }
  }
  return variables;
}

}  // namespace commtest::launch
