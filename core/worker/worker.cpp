#include "core/worker/worker.hpp"

#include <fmt/format.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "core/mpi/start.hpp"
#include "core/mpi/yielding.hpp"
#include "core/support/clock.hpp"
#include "core/support/files.hpp"
#include "core/support/json_file.hpp"
#include "core/support/machine.hpp"
#include "core/worker/case_runner.hpp"
#include "core/worker/channel.hpp"
#include "core/worker/held_output.hpp"
#include "core/worker/launched_as.hpp"
#include "core/worker/self_report.hpp"
#include "core/worker/shared_files.hpp"
#include "core/worker/tree.hpp"
#include "core/worker/watchdog.hpp"

namespace commtest::worker {
namespace {

using harness::JobSpec;
using harness::Record;
using harness::WorkerRole;

// Rank 0's.
std::string read_spec(std::size_t length) {
  std::string text;
  while (text.size() < length) {
    channel().send(Record::Kind::input);
    const std::string piece =
        read_bytes(STDIN_FILENO, std::min(harness::kInputPieceBytes, length - text.size()));
    if (piece.empty()) {
      throw std::runtime_error(
          "a large rank table or list of cases travels on standard input, which this launcher "
          "does not pass to rank 0");
    }
    text += piece;
  }
  return text;
}

harness::Case case_named(const std::string& id, const harness::Cases& cases) {
  const auto test = std::ranges::find(cases, id, &harness::Case::id);
  if (test != cases.end()) return *test;
  throw std::runtime_error(fmt::format("the commtest on {} has no case {}: is it another version?",
                                       machine::host_name(), id));
}

class Worker {
 public:
  Worker(JobSpec spec, WorkerRole role)
      : spec_(std::move(spec)),
        role_(role),
        self_(spec_),
        output_(role == WorkerRole::follower ? std::make_optional<HeldOutput>() : std::nullopt) {}

  int run(harness::Catalogue catalogue) {
    open_channel();
    if (spec_.start == harness::Start::none) {
      const std::optional<int> rank = launched_rank();
      const std::optional<int> size = launched_size();
      if (rank && size) return run_unstarted(*rank, *size, catalogue);
      spec_.start = harness::Start::init;  // to report that the case cannot run
    }
    initialise();
    if (!spec_.roll_call.empty()) call_roll(case_named(spec_.roll_call, catalogue(spec_.settings)));
    // A witness job is short, and runs beside others: asking would take longer than its trials.
    std::optional<mpi::Yielding> yielding;
    if (!spec_.trials.witness_of.empty()) yielding.emplace(mpi::Yielding::Always());
    Tree tree(watchdog_);
    if (role_ != WorkerRole::launched) share_spec(tree);
    if (spec_.bytes_on_input > 0) fetch_spec(tree);
    say_hello(tree);
    const harness::Cases cases = catalogue(spec_.settings);
    for (const auto& step : spec_.steps) {
      const harness::Case test = case_named(step.case_id, cases);
      begin_step(tree, step.timeout_seconds, "");
      run_step(tree, test, step.progress);
    }
    yielding.reset();
    finalise(tree);
    return 0;
  }

 private:
  void open_channel() {
    // Over TCP, a write to a dead peer would otherwise take this rank with it.
    std::signal(SIGPIPE, SIG_IGN);
    channel().token = spec_.token;
    if (!spec_.token.empty()) channel().fd = STDOUT_FILENO;
    watchdog_.allow(spec_.start_seconds);
  }

  // With no tree, every rank writes every record, and the driver joins them.
  int run_unstarted(int rank, int size, harness::Catalogue catalogue) {
    channel().rank = rank;
    Record hello = self_.hello(rank, spec_);
    hello.outcome.ranks = RankSet::all(size);
    channel().send(hello);
    // Only the driver learns the hosts. It holds the problems against the other records.
    keep_expectations_for({size, 1});

    const JobSpec::Step& step = spec_.steps.at(0);
    advance(step.timeout_seconds, "");
    channel().send(Record::Kind::start);
    const double started = monotonic_seconds();
    RankResult result = run_case(case_named(step.case_id, catalogue(spec_.settings)), spec_,
                                 step.progress, size, watchdog_);
    const Record end = {.kind = Record::Kind::end,
                        .outcome = std::move(result.outcome),
                        .seconds = monotonic_seconds() - started};
    // A launcher tears long records that all ranks write at once. So they take turns, twice.
    constexpr int kTurns = 16;
    constexpr useconds_t kTurnMicroseconds = 5000;
    if (!end.outcome.problems.empty()) {
      usleep(rank % kTurns * kTurnMicroseconds);
      channel().send(end);
      usleep(std::min(size, kTurns) * kTurnMicroseconds);
    }
    channel().send(end);
    advance(spec_.finalize_seconds, "MPI_Finalize");
    channel().send(Record::Kind::start);
    channel().job_finished = true;
    channel().send(Record::Kind::bye);
    return 0;
  }

  void initialise() {
    // All ranks of the user's own job must ask alike, and only rank 0 knows the cases.
    mpi::start(role_ == WorkerRole::launched ? spec_.start : harness::Start::serialized);
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size_);
    channel().rank = rank;
    report_unordered_death();
  }

  void call_roll(const harness::Case& test) {
    channel().step = 0;
    watchdog_.allow(spec_.steps.empty() ? spec_.start_seconds
                                        : spec_.steps.front().timeout_seconds);
    if (channel().rank == 0) channel().send(Record::Kind::start);
    const double started = monotonic_seconds();
    roll_call_ = run_case(test, spec_, {}, size_, watchdog_);
    roll_call_seconds_ = monotonic_seconds() - started;
    channel().step = harness::kInitStep;
    watchdog_.allow(spec_.start_seconds);
  }

  void share_spec(Tree& tree) {
    if (role_ == WorkerRole::follower && tree.is_root()) {
      throw std::runtime_error(
          "MPI sees a job of one rank: the launcher is that of another library");
    }
    std::string text = role_ == WorkerRole::leader ? dump_json(spec_) : "";
    tree.broadcast(text);
    if (role_ == WorkerRole::leader) return;
    spec_ = parse_json(text, "the spec from rank 0").get<JobSpec>();
    watchdog_.allow(spec_.start_seconds);
    channel().token = spec_.token;
    if (!spec_.token.empty()) channel().connect_to_driver();
    if (channel().fd >= 0 || spec_.verbose) output_.reset();
    if (output_) output_->begin();
  }

  void fetch_spec(Tree& tree) {
    std::string text = tree.is_root() ? read_spec(spec_.bytes_on_input) : "";
    tree.broadcast(text);
    spec_ = parse_json(text, "the spec on standard input").get<JobSpec>();
  }

  void say_hello(Tree& tree) {
    Record hello = self_.hello(channel().rank, spec_);
    tree.gather(hello, harness::fold_hello);
    if (tree.is_root()) channel().send(hello);
    std::string hosts = std::to_string(hello.hosts.size());
    tree.broadcast(hosts);
    keep_expectations_for({size_, std::stoi(hosts)});
  }

  void keep_expectations_for(harness::JobSize job) {
    std::erase_if(spec_.trials.expected, [&](const harness::Expectation& expectation) {
      return !expectation.shows_in(job);
    });
  }

  void advance(double seconds, const char* call) {
    watchdog_.allow(seconds);
    ++channel().step;
    channel().call = call;
    if (*call != '\0') channel().trial_step = harness::TrialStep::finalize;
    channel().step_finished = false;
  }

  // The start is in the journal before any rank goes ahead, so that a crash has a name.
  void begin_step(Tree& tree, double seconds, const char* call) {
    if (tree.is_root()) {
      advance(seconds, call);
      channel().send(Record::Kind::start);
    }
    std::string go;
    if (!finalised()) tree.broadcast(go);
    if (!tree.is_root()) advance(seconds, call);
    if (channel().step == 0) unlink_shared_files();
  }

  void run_step(Tree& tree, const harness::Case& test, const harness::Progress& progress) {
    const double started = monotonic_seconds() - std::exchange(roll_call_seconds_, 0);
    RankResult result = roll_call_ ? *std::exchange(roll_call_, {})
                                   : run_case(test, spec_, progress, size_, watchdog_);
    channel().step_finished = true;
    Record end{.kind = Record::Kind::end, .outcome = std::move(result.outcome)};
    // After MPI_Finalize there is no tree, so each rank speaks for itself.
    if (!finalised()) {
      tree.exclude(result.victims);
      tree.gather(end, [](Record& into, const Record& from) { into.outcome.merge(from.outcome); });
    }
    end.seconds = monotonic_seconds() - started;
    if (tree.is_root() || finalised()) channel().send(end);
  }

  void finalise(Tree& tree) {
    begin_step(tree, spec_.finalize_seconds, "MPI_Finalize");
    // A job without cases tests nothing, so no layer is to decide how the user's launcher exits.
    if (!finalised()) spec_.steps.empty() ? PMPI_Finalize() : MPI_Finalize();
    channel().job_finished = true;
    if (output_) output_->discard();
    // In place the driver hears each rank of its own host, and takes a silent end for a death.
    if (tree.is_root() || role_ != WorkerRole::launched) channel().send(Record::Kind::bye);
  }

  static bool finalised() {
    int flag = 0;
    PMPI_Finalized(&flag);
    return flag != 0;
  }

  JobSpec spec_;
  WorkerRole role_;
  SelfReport self_;
  std::optional<HeldOutput> output_;
  int size_ = 0;
  std::optional<RankResult> roll_call_;  // its result, until its step
  double roll_call_seconds_ = 0;
  Watchdog watchdog_;
};

}  // namespace

int run(WorkerRole role, const JobSpec& spec, harness::Catalogue catalogue) {
  return Worker(spec, role).run(catalogue);
}

}  // namespace commtest::worker
