#pragma once

#include <string>
#include <vector>

#include "core/harness/record.hpp"
#include "core/launch/job_process.hpp"
#include "core/launch/process.hpp"

namespace commtest::launch {

// The launcher's command for this variant, in its own dialect, up to the program to run. It is
// for people: a job may get its hosts in a file instead.
std::vector<std::string> launcher_prefix(const harness::Variant& variant);

// Whether a launcher's output says that it was asked for more ranks than it has slots.
bool complains_of_slots(const std::string& output);

// Starts fresh jobs, each through the launcher of its variant.
class Launcher : public JobStarter {
 public:
  explicit Launcher(Environment inherited) : inherited_(std::move(inherited)) {}

  std::unique_ptr<JobProcess> start(const harness::Variant& variant, const harness::JobSpec& spec,
                                    bool shares_cores) override;

  Environment promised(const harness::Variant& variant) const override;

  // The launcher's own, and the words that bring the carried variables and the wrapper to the
  // ranks.
  Environment environment(const harness::Variant& variant, bool shares_cores) const;
  std::vector<std::string> carrying_words(const harness::Variant& variant) const;

 private:
  Environment carried(const harness::Variant& variant) const;

  Environment inherited_;
};

}  // namespace commtest::launch
