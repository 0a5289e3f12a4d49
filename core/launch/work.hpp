#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/harness/case.hpp"
#include "core/harness/record.hpp"
#include "core/harness/variant.hpp"
#include "core/known/issue.hpp"

// What a command gives the driver, and what it hears back.
namespace commtest::launch {

struct Work {
  const harness::Cases& cases;
  const harness::Settings& settings;
  const known::Issues& issues;  // after Issue::apply_to()
  int rounds = 1;
  bool fails_fast = false;        // the first new problem ends the run
  bool resumes_after_new = true;  // a case goes on after a crash or a hang that is not known
};

// One run of one case.
struct Slot {
  int index = 0;  // among the work's cases
  int round = 0;
  int ticket = 0;  // TrialTracker's
  harness::Progress progress;
};

struct Unrunnable {
  int index = 0;
  harness::Status status = harness::Status::skip;
  std::string reason;
  bool needs_fresh_job = false;
};

// What became of a slot, in all the jobs that were started for it.
struct CaseRun {
  harness::Outcome outcome;  // with the crashes and hangs after which the case went on
  double seconds = 0;
  std::optional<harness::Problem> trouble;  // the one after which it did not
  std::string variant;                      // its label
  std::vector<std::string> suspects;        // the hosts on which the trouble began, if known
};

constexpr const char* kPaused =
    "an earlier case did not finish, and this one was not taken up again";

// Every slot gets one finished() or abandoned(), unless its case got cannot_run(), and one more for
// each runs_again().
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void cannot_run(const Unrunnable& entry) = 0;
  virtual void job_starting(const harness::Variant& variant) = 0;
  virtual void job_started(const harness::Record& hello) = 0;
  virtual void case_started(const Slot& slot) = 0;
  virtual void published(const Slot& slot, const std::string& json) = 0;
  virtual void finished(const Slot& slot, const CaseRun& run,
                        const std::vector<harness::Host>& hosts) = 0;
  virtual void abandoned(const Slot& slot, const std::string& reason) = 0;
  virtual void job_failed(const std::string& message) = 0;  // and no case is to blame
  virtual void about_to_stop_processes() = 0;               // which may take this one too
  virtual void runs_again() {}  // the slot that has just finished, since a rare defect showed
  // job_failed() for a job that had finished its cases, of which this was the last.
  virtual void job_failed_after(const Slot& /*last*/, const std::string& message) {
    job_failed(message);
  }
  // Whether this line of a library's output is news for the observer alone, and no sign of trouble.
  virtual bool expects_output(std::string_view /*line*/) { return false; }
  // Once it does, no further job is started, and what waits is abandoned with kPaused.
  virtual bool wants_pause() const { return false; }
};

// For one that cares for little but results.
class ResultObserver : public Observer {
 public:
  void cannot_run(const Unrunnable& /*entry*/) override {}
  void job_starting(const harness::Variant& /*variant*/) override {}
  void job_started(const harness::Record& /*hello*/) override {}
  void case_started(const Slot& /*slot*/) override {}
  void published(const Slot& /*slot*/, const std::string& /*json*/) override {}
  void abandoned(const Slot& /*slot*/, const std::string& /*reason*/) override {}
  void job_failed(const std::string& /*message*/) override {}
  void about_to_stop_processes() override {}
};

}  // namespace commtest::launch
