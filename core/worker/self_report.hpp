#pragma once

#include <sys/types.h>

#include "core/harness/environment.hpp"
#include "core/harness/job_spec.hpp"
#include "core/harness/record.hpp"
#include "core/support/descriptor.hpp"

namespace commtest::worker {

// What one rank says that it is, for the job's hello.
class SelfReport {
 public:
  // Comes before MPI_Init, which changes the environment, and before any thread starts.
  explicit SelfReport(const harness::JobSpec& spec);

  // Once. `spec` is now the whole one.
  harness::Record hello(int rank, const harness::JobSpec& spec);

 private:
  std::map<std::string, std::string> await_settings();

  harness::Environment environment_ = harness::current_environment();
  // A child reads the control variables, so that the tool interface cannot change or crash the
  // library under test.
  pid_t reader_ = -1;
  Descriptor from_reader_;
};

}  // namespace commtest::worker
