#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <vector>

#include "core/harness/environment.hpp"
#include "core/harness/job_spec.hpp"
#include "core/harness/variant.hpp"
#include "core/launch/job_log.hpp"
#include "core/support/descriptor.hpp"

namespace commtest::launch {

// The processes of a job, as the driver sees them. Nothing here blocks.
class JobProcess {
 public:
  struct Stream {
    Descriptor fd;
    std::optional<int> rank;  // whose it is, if it is one rank's: its end is then that rank's end
  };

  virtual ~JobProcess() = default;

  // The streams that have opened since the last call, and a descriptor that is readable while there
  // are more, or -1.
  virtual std::vector<Stream> new_streams() = 0;
  virtual int listener() const { return -1; }

  virtual void feed() {}  // answers Record::Kind::input

  virtual std::optional<int> wait_status() = 0;  // of the driver's own child, once it has ended
  virtual void stop() = 0;                       // asks it to end the job
  virtual void kill() = 0;

  // `stop_was_asked` is whether the driver has had a signal; `hosts` is 0 if not known.
  virtual Ending ending(bool stop_was_asked, std::size_t hosts) = 0;
};

// A way to start a job: through a launcher, or in place.
class JobStarter {
 public:
  virtual ~JobStarter() = default;

  // `shares_cores` is whether other jobs may run beside it.
  virtual std::unique_ptr<JobProcess> start(const harness::Variant& variant,
                                            const harness::JobSpec& spec, bool shares_cores) = 0;

  // What it gives to every rank of such a job, as in Asked.
  virtual harness::Environment promised(const harness::Variant& /*variant*/) const { return {}; }
};

// What a child of the driver that writes to pipes has in common with any other.
class ChildJob : public JobProcess {
 public:
  ChildJob(pid_t child, std::vector<Stream> streams)
      : child_(child), streams_(std::move(streams)) {}

  std::vector<Stream> new_streams() override { return std::exchange(streams_, {}); }
  std::optional<int> wait_status() override;
  void kill() override;

 protected:
  void signal(int number);
  Ending ending_of(const std::string& name);  // as far as the wait status tells

 private:
  pid_t child_;
  std::vector<Stream> streams_;
  std::optional<int> wait_status_;
};

}  // namespace commtest::launch
