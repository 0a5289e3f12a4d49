#pragma once

#include <optional>
#include <string>

#include "core/launch/installation.hpp"
#include "core/launch/job_process.hpp"
#include "core/launch/options.hpp"
#include "core/launch/outer_job.hpp"

namespace commtest::launch {

// The job that this process is a rank of: the user's own, or with no launcher a job of one. It can
// be started once.
class InPlace : public JobStarter {
 public:
  explicit InPlace(std::optional<OuterJob> outer) : outer_(outer) {}

  const std::optional<OuterJob>& outer() const { return outer_; }
  bool is_rank_zero() const { return !outer_ || outer_->rank == 0; }

  // The library that these options and this job's launcher stand for. Throws UsageError.
  Installation installation(const Options& options) const;

  // Makes three processes of rank 0, before MPI_Init, and returns only in the driver:
  //
  //     stand-in   the launcher's child. It passes signals on, and exits with the driver's status.
  //       driver   leaves the launcher's process group, so that it outlives the job's teardown.
  //         worker stays in that group, and is rank 0 to MPI.
  std::unique_ptr<JobProcess> start(const harness::Variant& variant, const harness::JobSpec& spec,
                                    bool shares_cores) override;

  // For the other ranks, which become workers. It returns if the options contradict the launcher,
  // which rank 0 then says.
  void follow(const Options& options) const;

  // For rank 0, at its end. It kills a worker that is still there. If the job was never started,
  // the others are still in MPI_Init.
  void dismiss_followers(const Options& options) const;

 private:
  std::optional<OuterJob> outer_;
  bool started_ = false;
};

}  // namespace commtest::launch
