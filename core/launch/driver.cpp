#include "core/launch/driver.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include "core/launch/in_place.hpp"
#include "core/launch/signal_watch.hpp"
#include "core/support/errors.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

bool joined = false;

std::optional<int> size_to_launch(const Options& options) {
  if (options.ranks) return options.ranks;
  if (!options.hostfile.empty()) return std::nullopt;
  const auto allocated = allocation_size(current_environment());
  if (!allocated) return options.default_ranks;
  return *allocated > 0 ? allocated : std::nullopt;
}

}  // namespace

bool joined_outer_job() { return joined; }

Driver::Driver(Options options, Platform platform)
    : options_(std::move(options)),
      platform_(std::move(platform)),
      outer_(find_outer_job(current_environment())),
      program_(options_.launcher) {
  const bool asks_for_ranks = options_.ranks.value_or(1) > 1 || !options_.hostfile.empty();
  // As in an interactive shell that srun started.
  if (outer_ && outer_->size == 1 && asks_for_ranks) outer_.reset();
  if (outer_ && options_.ranks.value_or(outer_->size) != outer_->size) {
    throw UsageError(
        fmt::format("-n {} contradicts the launcher, which started {}: use one of the two",
                    *options_.ranks, counted(outer_->size, "rank")));
  }
  if (outer_ && !options_.hostfile.empty()) {
    throw UsageError("under a launcher, give the host file to the launcher, not to commtest");
  }
  if (program_.empty() && !(outer_ && outer_->slurm_step)) {
    if (auto found = find_launcher(platform_.library); !found.empty()) program_ = {found};
  }
  home_is_this_process_ = outer_ || (!asks_for_ranks && (options_.in_place || program_.empty()));

  situation_ = {.library = platform_.library, .has_symbol = platform_.has_symbol};
  situation_.ranks = home_is_this_process_ ? (outer_ ? outer_->size : 1) : size_to_launch(options_);
  situation_.has_home_job = home_is_this_process_ || options_.in_place;
  situation_.home_is_fault_tolerant = outer_ && outer_->fault_tolerant;
  situation_.can_start_jobs = !options_.in_place && !(home_is_this_process_ && program_.empty());
  if (program_.empty()) program_ = {outer_ && outer_->slurm_step ? "srun" : "mpiexec"};
}

std::vector<std::string> Driver::outer_command(const report::Run& run) const {
  if (!outer_) return {};
  if (outer_->slurm_step) return {"srun", "-n", std::to_string(outer_->size)};
  if (!launcher_) return {program_.front(), "-n", std::to_string(outer_->size)};
  std::vector<harness::Host> hosts;
  hosts.reserve(run.hosts.size());
  for (const auto& name : run.hosts) {
    hosts.push_back({name, name, RankSet::all(run.ranks_per_host.at(hosts.size()))});
  }
  Launcher again = *launcher_;
  if (!hosts.empty()) again.keep_placement(hosts);
  return again.prefix({.fault_tolerant = outer_->fault_tolerant});
}

Environment Driver::description() const {
  Environment facts = mpi_settings(current_environment());
  const bool launched = outer_ || !home_is_this_process_;
  facts["launcher"] = !launched ? "none" : shell_line(launcher_ ? launcher_->prefix({}) : program_);
  if (auto job = scheduler_job_id(current_environment()); !job.empty())
    facts["scheduler_job"] = job;
  return facts;
}

void Driver::run(const Work& work, Observer& observer) {
  watch_signals();
  const Plan plan = make_plan(work.cases, work.rounds, work.issues, situation_);
  for (const auto& entry : plan.unrunnable) observer.cannot_run(entry);

  Supervisor supervisor(work, options_, situation_.ranks, observer);
  if (std::exchange(situation_.has_home_job, false)) {
    home_failed_ = !run_home_job(plan.home, supervisor);
  } else if (!launcher_) {
    const bool nested = find_outer_job(current_environment()).has_value();
    launcher_.emplace(
        program_, platform_.library,
        Inheritance{{},
                    nested ? without_job_variables(current_environment()) : current_environment()});
    launcher_->set_size(situation_.ranks, options_.hostfile);
  }
  if (home_failed_) {
    supervisor.abandon(plan.fresh, supervisor.home_job_ended());
  } else {
    // Whatever a killed launcher leaves behind then comes to the driver, which ends it.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervisor.run_fresh(plan.fresh, *launcher_);
  }
}

bool Driver::run_home_job(const Batch& batch, Supervisor& supervisor) {
  Batch home = batch;
  home.kind.fault_tolerant = situation_.home_is_fault_tolerant;
  const harness::JobSpec spec = supervisor.spec_for(home);
  if (!home_is_this_process_) {
    launcher_.emplace(program_, platform_.library, Inheritance{{}, current_environment()});
    launcher_->set_size(situation_.ranks, options_.hostfile);
    return supervisor.run_home(
        home, spec, start_launcher(launcher_->command({}, spec), launcher_->environment({})));
  }
  joined = true;
  // Looked up while the launcher is still this process's parent, but only used in the driver.
  const Inheritance inherited =
      outer_ ? inherit_from_outer_launcher() : Inheritance{{}, current_environment()};
  JobProcess process = split_rank_zero(spec.token, [&] { return platform_.lead_in_place(spec); });
  if (inherited.cpus) sched_setaffinity(0, sizeof(cpu_set_t), &*inherited.cpus);
  launcher_.emplace(program_, platform_.library, inherited);
  launcher_->set_size(situation_.ranks, "");
  const bool whole = supervisor.run_home(home, spec, std::move(process));
  if (!supervisor.hosts().empty()) launcher_->keep_placement(supervisor.hosts());
  return whole;
}

}  // namespace commtest::launch
