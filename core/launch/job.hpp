#pragma once

#include <poll.h>

#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "core/harness/job_spec.hpp"
#include "core/harness/journal.hpp"
#include "core/launch/job_log.hpp"
#include "core/launch/job_process.hpp"
#include "core/launch/lone_ranks.hpp"
#include "core/launch/proof.hpp"

namespace commtest::launch {

// One running job: it reads the journal, keeps the deadlines and ends the processes.
class Job {
 public:
  struct Traits {
    bool fault_tolerant = false;
    bool verbose = false;
    Asked asked;
  };
  using OnData = std::function<void(int step, const std::string& json)>;
  using OnOutput = std::function<bool(std::string_view line)>;  // as Observer::expects_output()

  Job(std::unique_ptr<JobProcess> process, harness::JobSpec spec, Traits traits, OnData on_data,
      OnOutput on_output);

  void list_descriptors(std::vector<pollfd>& descriptors) const;
  double next_alarm() const { return alarm_; }

  // Takes in whatever has happened. It never blocks.
  void advance();

  // Nothing more will be learnt. The processes may still live, until stop().
  bool is_over() const { return phase_ >= Phase::over; }
  // None if the job did all its work, or was merely interrupted.
  std::optional<Trouble> trouble(bool stop_was_asked);
  const std::vector<std::string>& suspects() const { return suspects_; }  // after trouble()
  const JobLog& log() const { return log_; }
  bool is_as_asked() const { return log_.hello() != nullptr && !difference_; }

  void stop();
  bool is_gone() const { return phase_ >= Phase::stopping && wait_status_.has_value(); }

 private:
  enum class Phase { running, listening, over, stopping };

  struct Stream {
    Descriptor fd;
    harness::JournalReader reader;
    std::optional<int> rank;  // whose it is, if it is one rank's, until that rank says bye
  };

  void open_streams();
  bool read(Stream& stream);
  void on_record(const harness::Record& record);
  double allowance(int step) const;
  void listen_for(double seconds);
  void conclude();

  std::unique_ptr<JobProcess> process_;
  std::list<Stream> streams_;
  harness::JobSpec spec_;
  Traits traits_;
  OnData on_data_;
  OnOutput on_output_;
  JobLog log_;
  LoneRanks lone_ranks_;
  Phase phase_ = Phase::running;
  double alarm_;
  std::optional<int> wait_status_;
  std::optional<int> first_silent_rank_;
  std::optional<double> missed_deadline_;
  std::vector<std::string> suspects_;
  int hellos_ = 0;
  std::optional<harness::Problem> difference_;
};

}  // namespace commtest::launch
