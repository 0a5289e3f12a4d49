#include "core/launch/driver.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include "core/launch/dialect.hpp"
#include "core/launch/outer_launcher.hpp"
#include "core/launch/placement.hpp"
#include "core/launch/probe.hpp"
#include "core/launch/process.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/launch/supervisor.hpp"
#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

// The job whose ranks are to run the cases, if the user started one.
std::optional<OuterJob> job_to_join(const std::optional<OuterJob>& outer, const Options& options) {
  if (!outer || outer->is_shell_for(options)) return std::nullopt;
  if (options.ranks && outer->size && options.ranks != outer->size) {
    throw UsageError(
        fmt::format("-n {} contradicts the launcher, which started {}: use one of the two",
                    *options.ranks, counted(*outer->size, "rank")));
  }
  if (options.lists_hosts() || options.ranks_per_host) {
    throw UsageError(
        "under a launcher, give the host file and the ranks per host to the launcher, not to "
        "commtest");
  }
  return outer;
}

// Whether one rank in this very process would be less than the user wants.
bool needs_launcher(const Options& options) {
  return options.asks_for_ranks() ||
         (!options.ranks && allocation_has_several_tasks(current_environment()));
}

// Empty if no fresh job can be started.
std::vector<std::string> launcher_words(const Options& options,
                                        const std::optional<OuterJob>& outer,
                                        const Installation& installation) {
  if (!options.launcher.empty()) return options.launcher;
  if (outer && outer->slurm_step) return {};
  if (!installation.launcher.empty()) return {installation.launcher};
  if (outer) return {};
  if (const Environment environment = current_environment();
      environment.contains("SLURM_JOB_ID") && !find_program("srun", environment).empty()) {
    return {"srun"};
  }
  const std::string& foreign = installation.foreign_launcher;
  if (needs_launcher(options) || (!foreign.empty() && !options.in_place)) {
    throw UsageError(fmt::format(
        "no launcher was found for {}{}{}. Name its own with --launcher, as in --launcher srun, or "
        "start commtest under it{}",
        installation.library, foreign.empty() ? "" : ": ", foreign,
        options.ranks ? "" : "; -n 1 --in-place tests one rank without any"));
  }
  return {};
}

// ULFM has only this PML; see Launcher::environment().
bool asks_for_other_pml(const std::string& pml) {
  return !pml.empty() && pml != "ob1" &&
         (!pml.starts_with('^') || pml.find("ob1") != std::string::npos);
}

std::optional<int> size_to_launch(const Options& options) {
  if (options.ranks) return options.ranks;
  if (options.ranks_per_host) return std::nullopt;
  const auto allocated = allocation_size(current_environment());
  if (!allocated) return options.default_ranks;
  return *allocated > 0 ? allocated : std::nullopt;
}

HostList listed_hosts(const Options& options) {
  if (!options.hosts.empty()) return parse_host_list(options.hosts, "--hosts");
  if (options.hostfile.empty()) return {};
  return parse_host_list(read_file(options.hostfile, "host file", kMaxHostFileBytes),
                         "host file " + options.hostfile);
}

harness::Placement placement_on(std::vector<harness::HostSlots> hosts) {
  HostList list;
  for (harness::HostSlots& host : hosts) list.push_back({std::move(host)});
  return spread(list, {}, {}).placement;
}

// Hosts may be listed by address or alias, so only their number is held against the job's.
std::vector<report::Finding> unused_hosts(const std::vector<harness::HostSlots>& listed,
                                          const std::vector<harness::Host>& used) {
  std::set<std::string> names;
  for (const harness::HostSlots& host : listed) names.insert(host.name);
  if (used.empty() || used.size() >= names.size()) return {};
  std::vector<std::string> seen;
  for (const harness::Host& host : used) seen.push_back(host.name);
  return {report::inconclusive(
      {},
      fmt::format("{} hosts were to get ranks, but they ran only on {}: two names stand for one "
                  "host, or the launcher has its own idea of the hosts",
                  names.size(), some_names(seen)))};
}

// Whatever a killed launcher leaves behind comes to the driver, which ends it.
void run_fresh(Supervisor& supervisor, const Plan& plan, Launcher& launcher) {
  if (plan.fresh.empty()) return;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  supervisor.run(plan.fresh, plan.variants, launcher);
  end_own_descendants();
}

}  // namespace

Driver::Driver(Options options, InPlace& in_place)
    : options_(std::move(options)),
      outer_(job_to_join(in_place.outer(), options_)),
      launcher_(in_place.outer() ? environment_for_inner_launcher() : current_environment()) {
  const HostList listed = listed_hosts(options_);
  Installation installation = in_place.installation(options_);
  harness::Variant& variant = situation_.variant;
  if (!options_.label.empty()) variant.label = options_.label;
  for (const auto& [name, value] : options_.environment) {
    installation.environment[name] = value;
    variant.carried.insert(name);
  }
  variant.library = probe_library(installation);
  variant.launcher = launcher_words(options_, outer_, installation);
  variant.environment = installation.environment;
  if (outer_ && !variant.launcher.empty()) {
    LauncherArguments users = outer_launchers_arguments();
    std::ranges::move(users.flags, std::back_inserter(variant.launcher));
    variant.wrapper = std::move(users.wrapper);
    variant.carried = variables_given_to_ranks();
  }

  const bool one_job = options_.in_place || variant.launcher.empty();
  if (outer_ || (one_job && !needs_launcher(options_))) {
    home_starter_ = &in_place;
    variant.placement.ranks = !outer_ ? 1 : outer_->size ? outer_->size : options_.ranks;
  } else {
    choose_placement(listed);
  }
  asked_ranks_ = variant.placement.ranks;
  situation_.has_home_job = outer_ || one_job;
  situation_.home_is_fault_tolerant = outer_ && outer_->fault_tolerant;
  situation_.can_start_jobs = !one_job;
}

void Driver::choose_placement(const HostList& listed) {
  harness::Variant& variant = situation_.variant;
  variant.placement = {.ranks = size_to_launch(options_),
                       .ranks_per_host = options_.ranks_per_host};
  const bool is_allocated = listed.empty() && !places_ranks(variant.launcher);
  const HostList list = is_allocated ? allocated_hosts(current_environment()) : listed;
  if (list.size() < (is_allocated ? 2 : 1)) return;
  Spread even = spread(list, options_.ranks, options_.ranks_per_host);
  hosts_ = even.placement.hosts;
  left_out_ = std::move(even.left_out);
  // A launcher fills a whole allocation by itself.
  if (is_allocated && !options_.ranks && !options_.ranks_per_host) return;
  variant.placement = std::move(even.placement);
  variant.placement.hostfile = options_.hostfile;
}

void Driver::place_on(std::vector<harness::HostSlots> hosts) {
  has_moved_ = true;
  hosts_ = hosts;
  situation_.variant.placement = placement_on(std::move(hosts));
}

std::vector<std::string> Driver::special_launcher() const {
  const std::vector<std::string>& words = situation_.variant.launcher;
  return !options_.launcher.empty() || words.size() > 1 ? words : std::vector<std::string>();
}

std::vector<std::string> Driver::outer_command(const report::Run& run) const {
  if (!outer_) return {};
  harness::Variant again = situation_.variant;
  if (outer_->slurm_step || again.launcher.empty()) {
    return {outer_->slurm_step ? "srun" : "mpiexec", "-n",
            std::to_string(outer_->size.value_or(run.ranks))};
  }
  std::vector<harness::Host> hosts;
  for (const auto& name : run.hosts) {
    hosts.push_back({name, name, RankSet::all(run.ranks_per_host.at(hosts.size()))});
  }
  if (!hosts.empty()) again.placement = same_placement(hosts);
  again.fault_tolerant = outer_->fault_tolerant;
  std::vector<std::string> words = launcher_prefix(again);
  if (run.hosts.size() <= 1) {
    std::ranges::copy(again.wrapper, std::back_inserter(words));
  } else {
    std::ranges::move(launcher_.carrying_words(again), std::back_inserter(words));
  }
  return words;
}

std::vector<std::string> Driver::settings_command() const {
  const harness::Variant& variant = situation_.variant;
  Environment environment = options_.environment;
  environment.merge(current_environment());
  Environment settings = mpi_settings(environment);
  for (const std::string& name : variant.carried) {
    if (environment.contains(name) && !harness::is_secret(name))
      settings[name] = environment.at(name);
  }
  std::vector<std::string> words;
  for (const auto& [name, value] : settings) {
    const std::string assignment = fmt::format("{}={}", name, value);
    const bool is_flag =
        matches_any(name, {"????_MCA_*"}) &&
        std::ranges::count(variant.launcher, name.substr(std::size("OMPI_MCA"))) > 0;
    // Paths are long, and come from the modules that are loaded.
    if (is_flag || std::ranges::count(variant.wrapper, assignment) > 0 ||
        matches_any(name, {"*PATH", "*_path", "*_ROOT", "*_HOME", "*_PREFIX", kLibraryVariable,
                           "COMMTEST_BUILD", "COMMTEST_CACHE"})) {
      continue;
    }
    words.push_back(assignment);
  }
  if (!words.empty()) words.insert(words.begin(), "env");
  return words;
}

std::vector<report::Finding> Driver::remarks(const report::Run& run) const {
  std::vector<report::Finding> findings = misplacements_;
  const bool several_were_meant = outer_ || allocation_has_several_tasks(current_environment());
  if (run.ranks == 1 && !asked_ranks_ && !options_.lists_hosts() && several_were_meant) {
    findings.push_back(report::inconclusive(
        {},
        "MPI_COMM_WORLD has one rank, and the launcher does not say how many it started: it may be "
        "that of another library. If one rank is meant, give -n 1"));
  }
  std::string pml = mpi_settings(current_environment())["OMPI_MCA_pml"];
  if (pml.empty() && run.settings.contains("pml")) pml = run.settings.at("pml");
  if (can_start_jobs() && asks_for_other_pml(pml) &&
      std::ranges::any_of(run.variants, &harness::Variant::fault_tolerant)) {
    findings.push_back({report::Severity::info,
                        "changed-setting",
                        {},
                        fmt::format("jobs with fault tolerance ran with the pml ob1 and not {}, "
                                    "since ULFM supports no other",
                                    pml)});
  }
  return findings;
}

Environment Driver::description() const {
  Environment facts = mpi_settings(current_environment());
  if (!outer_ && home_starter_ != &launcher_) {
    facts["launcher"] = "none";
  } else {
    const harness::Variant& variant = situation_.variant;
    facts["launcher"] =
        shell_line(variant.launcher.empty() ? outer_command({}) : launcher_prefix(variant));
  }
  if (auto job = scheduler_job_id(current_environment()); !job.empty())
    facts["scheduler_job"] = job;
  return facts;
}

void Driver::run(const Work& work, Observer& observer) {
  watch_signals();
  Plan plan = make_plan(work, situation_);
  for (const auto& entry : plan.unrunnable) observer.cannot_run(entry);

  Supervisor supervisor(work, options_, observer);
  if (plan.home) supervisor.run({*plan.home}, plan.variants, *home_starter_);
  if (outer_ && !supervisor.hosts().empty()) {
    situation_.variant.placement = same_placement(supervisor.hosts());
    if (can_start_jobs()) hosts_ = situation_.variant.placement.hosts;
    for (harness::Variant& variant : plan.variants)
      variant.placement = situation_.variant.placement;
  }
  run_fresh(supervisor, plan, launcher_);
  if (misplacements_.empty()) misplacements_ = unused_hosts(hosts_, supervisor.hosts());
}

void Driver::run(const Plan& plan, const Work& work, Observer& observer) {
  Supervisor supervisor(work, options_, observer);
  run_fresh(supervisor, plan, launcher_);
}

void Driver::try_on(const std::vector<std::vector<harness::HostSlots>>& groups, const Work& work,
                    Observer& observer) {
  Plan all;
  for (int group = 0; group < std::ssize(groups); ++group) {
    Situation situation{situation_.variant};
    situation.variant.placement = placement_on(groups[group]);
    Plan plan = make_plan(work, situation);
    for (Batch& batch : plan.fresh) {
      batch.variant += static_cast<int>(all.variants.size());
      batch.apart = groups.size() > 1;
      batch.describes_run = false;
      for (Slot& slot : batch.slots) slot.round = group;
      all.fresh.push_back(std::move(batch));
    }
    std::ranges::move(plan.variants, std::back_inserter(all.variants));
  }
  run(all, work, observer);
}

}  // namespace commtest::launch
