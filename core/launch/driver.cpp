#include "core/launch/driver.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/launch/probe.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/launch/supervisor.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

// The job whose ranks are to run the cases, if the user started one.
std::optional<OuterJob> job_to_join(const std::optional<OuterJob>& outer, const Options& options) {
  if (!outer || outer->is_shell_for(options)) return std::nullopt;
  if (options.ranks.value_or(outer->size) != outer->size) {
    throw UsageError(
        fmt::format("-n {} contradicts the launcher, which started {}: use one of the two",
                    *options.ranks, counted(outer->size, "rank")));
  }
  if (!options.hostfile.empty()) {
    throw UsageError("under a launcher, give the host file to the launcher, not to commtest");
  }
  return outer;
}

// Empty if no fresh job can be started.
std::vector<std::string> launcher_words(const Options& options,
                                        const std::optional<OuterJob>& outer,
                                        const Installation& installation) {
  std::vector<std::string> words = options.launcher;
  if (words.empty() && !installation.launcher.empty() && !(outer && outer->slurm_step))
    words = {installation.launcher};
  if (!words.empty()) {
    if (outer) std::ranges::move(outer_launchers_settings(), std::back_inserter(words));
    return words;
  }
  const std::string& foreign = installation.foreign_launcher;
  if (!outer && (options.asks_for_ranks() || (!foreign.empty() && !options.in_place))) {
    throw UsageError(fmt::format(
        "no launcher was found for {}{}{}. Name its own with --launcher, as in --launcher srun, or "
        "start commtest under it",
        installation.library, foreign.empty() ? "" : ": ", foreign));
  }
  return {};
}

std::optional<int> size_to_launch(const Options& options) {
  if (options.ranks) return options.ranks;
  if (!options.hostfile.empty()) return std::nullopt;
  const auto allocated = allocation_size(current_environment());
  if (!allocated) return options.default_ranks;
  return *allocated > 0 ? allocated : std::nullopt;
}

}  // namespace

Driver::Driver(Options options, InPlace& in_place)
    : options_(std::move(options)),
      outer_(job_to_join(in_place.outer(), options_)),
      launcher_(in_place.outer() ? environment_for_inner_launcher() : current_environment()) {
  const Installation installation = in_place.installation(options_);
  harness::Variant& variant = situation_.variant;
  variant.library = probe_library(installation);
  variant.launcher = launcher_words(options_, outer_, installation);
  variant.environment = installation.environment;

  const bool one_job = options_.in_place || variant.launcher.empty();
  if (outer_ || (one_job && !options_.asks_for_ranks())) {
    home_starter_ = &in_place;
    variant.placement.ranks = outer_ ? outer_->size : 1;
  } else {
    variant.placement = {size_to_launch(options_), options_.hostfile};
  }
  situation_.has_home_job = outer_ || one_job;
  situation_.home_is_fault_tolerant = outer_ && outer_->fault_tolerant;
  situation_.can_start_jobs = !one_job;
}

std::vector<std::string> Driver::outer_command(const report::Run& run) const {
  if (!outer_) return {};
  harness::Variant again = situation_.variant;
  if (outer_->slurm_step || again.launcher.empty()) {
    return {outer_->slurm_step ? "srun" : "mpiexec", "-n", std::to_string(outer_->size)};
  }
  std::vector<harness::Host> hosts;
  for (const auto& name : run.hosts) {
    hosts.push_back({name, name, RankSet::all(run.ranks_per_host.at(hosts.size()))});
  }
  if (!hosts.empty()) again.placement = same_placement(hosts);
  again.fault_tolerant = outer_->fault_tolerant;
  return launcher_prefix(again);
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
    for (harness::Variant& variant : plan.variants)
      variant.placement = situation_.variant.placement;
  }
  // Whatever a killed launcher leaves behind then comes to the driver, which ends it.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  supervisor.run(plan.fresh, plan.variants, launcher_);
  kill_descendants(getpid());
  while (wait(nullptr) > 0) continue;
}

}  // namespace commtest::launch
