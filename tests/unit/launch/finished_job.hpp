#pragma once

#include <array>
#include <string>
#include <utility>

#include "core/launch/job_process.hpp"

namespace commtest::launch {

// A job that is over before it is looked at: its journal waits in a pipe.
class FinishedJob : public JobProcess {
 public:
  FinishedJob(Descriptor journal, bool failed) : failed_(failed) {
    streams_.push_back({std::move(journal)});
  }

  std::vector<Stream> new_streams() override { return std::exchange(streams_, {}); }
  std::optional<int> wait_status() override { return failed_ ? 1 : 0; }
  void stop() override {}
  void kill() override {}
  Ending ending(bool /*stop_was_asked*/, std::size_t /*hosts*/) override {
    return {.process_end = "it ended", .process_failed = failed_};
  }

 private:
  std::vector<Stream> streams_;
  bool failed_;
};

// That of a rank in this step of this trial.
inline std::string label_of(const harness::TrialKey& key, const harness::TrialPlace& place,
                            harness::TrialStep step = harness::TrialStep::call) {
  std::array<char, harness::kMostLabelBytes> fields{};
  std::array<char, 2 * harness::kMostLabelBytes> label{};
  write_trial_fields(fields, key, place);
  return std::string(write_label(label, "", fields.data(), step, 0));
}

}  // namespace commtest::launch
