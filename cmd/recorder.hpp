#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cmd/outputs.hpp"
#include "cmd/progress.hpp"
#include "cmd/session.hpp"
#include "core/launch/verdict.hpp"
#include "core/launch/work.hpp"

namespace commtest::cmd {

// To a result that has a problem.
void add_rerun(report::CaseResult& result, const std::function<std::string()>& command);

// Turns what the driver learns into the report. The report lists every case from the start, as
// `not-run`, and the files follow it: they are whole and true whenever this process is killed.
class Recorder : public launch::Observer {
 public:
  // The command that runs one case: as this run does, or in a job that commtest starts itself.
  using Rerun = std::function<std::string(const harness::Case& test, bool fresh_job)>;

  // A case that the report lists already gets its result anew.
  Recorder(const launch::Work& work, report::Report& report, const Outputs& outputs, Rerun rerun,
           AfterUnfinished after_unfinished);

  // Lists those of the cases that the report lacks, and returns the place of each.
  static std::vector<std::size_t> list(const harness::Cases& cases, report::Report& report);

  void cannot_run(const launch::Unrunnable& entry) override;
  void job_starting(const harness::Variant& variant) override;
  void job_started(const harness::Record& hello) override;
  void case_started(const launch::Slot& slot) override;
  void published(const launch::Slot& slot, const std::string& json) override;
  void finished(const launch::Slot& slot, const launch::CaseRun& run,
                const std::vector<harness::Host>& hosts) override;
  void runs_again() override { progress_.add_to_total(1); }
  void abandoned(const launch::Slot& slot, const std::string& reason) override;
  void job_failed(const std::string& message) override;
  void about_to_stop_processes() override { checkpoint(); }
  bool wants_pause() const override {
    return after_unfinished_ == AfterUnfinished::pause && !stage_.unfinished.empty();
  }

  // Marks the report complete if it is, and gives up what the run has yielded.
  StageResult close();

 private:
  report::CaseResult& row(int index) { return report_.cases[rows_[index]]; }
  void add_run(const launch::Slot& slot, report::CaseResult run);
  void checkpoint();

  const launch::Work& work_;
  report::Report& report_;
  const Outputs& outputs_;
  Rerun rerun_;
  Progress progress_;
  std::vector<std::size_t> rows_;
  AfterUnfinished after_unfinished_;
  bool whole_;
  std::vector<launch::Repeats> runs_;  // of each case
  StageResult stage_;
  double last_checkpoint_ = 0;
};

}  // namespace commtest::cmd
