#include "cmd/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/launch/proof.hpp"
#include "core/launch/verdict.hpp"
#include "core/report/causes.hpp"
#include "core/support/clock.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest::cmd {
namespace {

using report::Status;

constexpr double kSecondsBetweenCheckpoints = 1;

}  // namespace

void add_rerun(report::CaseResult& result, const std::function<std::string()>& command) {
  if (result.status < Status::warn || result.status == Status::not_run) return;
  result.rerun = command();
  if (result.status != Status::warn) result.message += "\nrerun: " + result.rerun;
}

Recorder::Recorder(const launch::Work& work, report::Report& report, const Outputs& outputs,
                   Rerun rerun, AfterUnfinished after_unfinished)
    : work_(work),
      report_(report),
      outputs_(outputs),
      rerun_(std::move(rerun)),
      progress_(outputs.progress_fd(), outputs.detail(),
                static_cast<int>(work.cases.size()) * work.rounds),
      rows_(list(work.cases, report)),
      after_unfinished_(after_unfinished),
      whole_(std::exchange(report.run.complete, false)),
      runs_(work.cases.size()) {
  checkpoint();
}

std::vector<std::size_t> Recorder::list(const harness::Cases& cases, report::Report& report) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < report.cases.size(); ++i) places[report.cases[i].id] = i;
  std::vector<std::size_t> rows;
  for (const auto& test : cases) {
    const auto [place, is_new] = places.emplace(test.id, report.cases.size());
    rows.push_back(place->second);
    if (!is_new) continue;
    report.cases.push_back({.id = test.id,
                            .suite = test.suite(),
                            .message =
                                "commtest was killed before it had this result, or is still "
                                "running. Only with -n can it go on after a rank has crashed"});
  }
  return rows;
}

void Recorder::cannot_run(const launch::Unrunnable& entry) {
  report::CaseResult& result = row(entry.index);
  result.status = entry.status;
  result.message = entry.reason;
  if (entry.needs_fresh_job) {
    result.rerun = rerun_(work_.cases[entry.index], true);
    result.message += "\nrun: " + result.rerun;
  }
  progress_.add_to_total(-work_.rounds);
}

void Recorder::job_starting(const harness::Variant& variant) {
  report::list_variant(variant, report_.run);
}

void Recorder::job_started(const harness::Record& hello) { launch::describe_run(hello, report_); }

void Recorder::case_started(const launch::Slot& slot) {
  progress_.started(work_.cases[slot.index].id);
}

void Recorder::published(const launch::Slot& slot, const std::string& json) {
  const std::string& id = work_.cases[slot.index].id;
  try {
    Json data = parse_json(json, "the data of " + id);
    if (data.contains("activity")) progress_.tell(data["activity"], data["milestone"]);
    stage_.published.push_back({id, slot.round, std::move(data), std::time(nullptr)});
  } catch (const UsageError& damage) {
    job_failed(damage.what());
  }
}

void Recorder::finished(const launch::Slot& slot, const launch::CaseRun& run,
                        const std::vector<harness::Host>& hosts) {
  report::CaseResult result = launch::judge(work_.cases[slot.index].id, run, hosts, work_.issues);
  if (run.trouble && report::is_new(result.problems.front()))
    stage_.unfinished.push_back({result.id, *run.trouble, run.suspects});
  add_run(slot, std::move(result));
}

void Recorder::abandoned(const launch::Slot& slot, const std::string& reason) {
  const harness::Case& test = work_.cases[slot.index];
  add_run(slot,
          {.id = test.id, .suite = test.suite(), .message = reason, .trials = {.not_reached = 1}});
}

void Recorder::add_run(const launch::Slot& slot, report::CaseResult run) {
  progress_.finished(run);
  if (report::was_cut_short(run.status)) whole_ = false;
  runs_[slot.index].add(std::move(run));

  report::CaseResult& result = row(slot.index) = runs_[slot.index].combined(work_.issues);
  add_rerun(result, [&] { return rerun_(work_.cases[slot.index], false); });
  if (monotonic_seconds() > last_checkpoint_ + kSecondsBetweenCheckpoints) checkpoint();
}

void Recorder::job_failed(const std::string& message) {
  whole_ = false;
  report_.findings.push_back({report::Severity::error, report::kJobFailure, {}, message});
}

StageResult Recorder::close() {
  report_.run.complete = whole_;
  return std::move(stage_);
}

void Recorder::checkpoint() {
  outputs_.checkpoint(report_);
  last_checkpoint_ = monotonic_seconds();
}

}  // namespace commtest::cmd
