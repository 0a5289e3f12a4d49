#include "cmd/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/launch/proof.hpp"
#include "core/launch/verdict.hpp"
#include "core/support/clock.hpp"
#include "core/support/errors.hpp"
#include "core/support/json_file.hpp"

namespace commtest::cmd {
namespace {

using report::Status;

constexpr double kSecondsBetweenCheckpoints = 1;

}  // namespace

Recorder::Recorder(const launch::Work& work, report::Report& report, const Outputs& outputs,
                   Rerun rerun)
    : work_(work),
      report_(report),
      outputs_(outputs),
      rerun_(std::move(rerun)),
      progress_(outputs.console_fd(), outputs.detail(),
                static_cast<int>(work.cases.size()) * work.rounds),
      first_row_(report.cases.size()),
      whole_(std::exchange(report.run.complete, false)),
      runs_(work.cases.size()) {
  for (const auto& test : work.cases) {
    report.cases.push_back({.id = test.id,
                            .suite = test.suite(),
                            .message =
                                "commtest was killed before it had this result, or is still "
                                "running. Only with -n can it go on after a rank has crashed"});
  }
  checkpoint();
}

void Recorder::cannot_run(const launch::Unrunnable& entry) {
  report::CaseResult& result = row(entry.index);
  result.status = entry.status;
  result.message = entry.reason;
  if (entry.needs_fresh_job) {
    result.rerun = rerun_(work_.cases[entry.index], true);
    result.message += "\nrun: " + result.rerun;
  }
  progress_.leave_out(work_.rounds);
}

void Recorder::job_starting(const harness::Variant& variant) {
  auto& listed = report_.run.variants;
  const auto same = std::ranges::find(listed, variant.label, &harness::Variant::label);
  (same == listed.end() ? listed.emplace_back() : *same) = variant;
}

void Recorder::job_started(const harness::Record& hello) {
  launch::describe_run(hello, report_);
  report::Run& run = report_.run;
  if (!run.hosts.empty()) return;
  run.ranks = 0;
  for (const auto& host : hello.hosts) {
    run.hosts.push_back(host.name);
    run.ranks_per_host.push_back(host.ranks.size());
    run.ranks += host.ranks.size();
  }
}

void Recorder::case_started(launch::Slot slot) { progress_.started(work_.cases[slot.index].id); }

void Recorder::published(launch::Slot slot, const std::string& json) {
  const std::string& id = work_.cases[slot.index].id;
  try {
    published_.push_back({id, slot.round, parse_json(json, "the data of " + id)});
  } catch (const UsageError& damage) {
    job_failed(damage.what());
  }
}

void Recorder::finished(launch::Slot slot, const launch::CaseRun& run,
                        const std::vector<harness::Host>& hosts) {
  add_run(slot, launch::judge(work_.cases[slot.index].id, run, hosts, work_.issues));
}

void Recorder::abandoned(launch::Slot slot, const std::string& reason) {
  const harness::Case& test = work_.cases[slot.index];
  add_run(slot, {.id = test.id, .suite = test.suite(), .message = reason});
}

void Recorder::add_run(launch::Slot slot, report::CaseResult run) {
  progress_.finished(run);
  if (run.status == Status::not_run || run.status >= Status::timeout) whole_ = false;
  runs_[slot.index].add(std::move(run));

  report::CaseResult& result = row(slot.index) = runs_[slot.index].combined(work_.issues);
  if (result.status >= Status::warn && result.status != Status::not_run) {
    result.rerun = rerun_(work_.cases[slot.index], false);
    if (result.status != Status::warn) result.message += "\nrerun: " + result.rerun;
  }
  if (monotonic_seconds() > last_checkpoint_ + kSecondsBetweenCheckpoints) checkpoint();
}

void Recorder::job_failed(const std::string& message) {
  whole_ = false;
  report_.findings.push_back({report::Severity::error, "job-failure", {}, message});
}

std::vector<Published> Recorder::close() {
  report_.run.complete = whole_;
  return std::move(published_);
}

void Recorder::checkpoint() {
  outputs_.checkpoint(report_);
  last_checkpoint_ = monotonic_seconds();
}

}  // namespace commtest::cmd
