#include "core/worker/case_runner.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>
#include <optional>

#include "core/harness/context.hpp"
#include "core/mpi/start.hpp"
#include "core/mpi/ulfm.hpp"
#include "core/support/clock.hpp"
#include "core/support/json_file.hpp"
#include "core/worker/channel.hpp"

namespace commtest::worker {
namespace {

using harness::Record;

constexpr double kSecondsBetweenRenewals = 1;
constexpr unsigned kSecondsToBeStopped = 10;

class ChannelUplink : public harness::Uplink {
 public:
  ChannelUplink(Watchdog& watchdog, const harness::JobSpec& spec)
      : watchdog_(watchdog),
        trial_seconds_(spec.trials.trial_seconds),
        is_witness_(!spec.trials.witness_of.empty()),
        case_starts_mpi_(spec.start == harness::Start::none) {}

  void entering(const char* call, harness::TrialStep step, int start) override {
    if (case_starts_mpi_) report_unordered_death();  // the last call may have taken the signals
    if (is_after_trial_) return;
    Channel& line = channel();
    line.call.store(call, std::memory_order_relaxed);
    line.trial_step.store(step, std::memory_order_relaxed);
    line.start.store(start, std::memory_order_relaxed);
  }

  void entering_trial(const harness::TrialKey& key, const harness::TrialPlace& place) override {
    // In turns: the watchdog may be reading the other.
    static std::array<std::array<char, harness::kMostLabelBytes>, 2> fields;
    static std::size_t turn = 0;
    auto& next = fields.at(++turn % fields.size());
    harness::write_trial_fields(next, key, place);
    channel().trial_fields = next.data();
    is_after_trial_ = false;
    if (is_witness_) last_witness_ = key;
  }

  // A witness that has spoilt the heap may bring the job down at any later time, and answers for
  // it.
  void leaving_trial() override {
    channel().start = 0;
    if (is_witness_) {
      channel().trial_step = harness::TrialStep::clean_up;
      is_after_trial_ = true;
    } else {
      channel().trial_fields = "";
    }
  }

  // The place means nothing in the next case.
  void leaving_case() {
    if (last_witness_) entering_trial(harness::TrialKey(*last_witness_), {});
  }

  void announce_trial() override {
    Channel::Label memory{};
    channel().send(Record::Kind::trial, channel().label(memory));
  }

  void found(const harness::Problem& problem) override {
    channel().send({.kind = Record::Kind::problem, .outcome = {.problems = {problem}}});
  }

  void publish(const Json& data) override { channel().send(Record::Kind::data, dump_json(data)); }

  void die(const harness::Outcome& outcome, std::int64_t microseconds) override {
    if (!std::exchange(doomed_, true))
      channel().send({.kind = Record::Kind::dying, .outcome = outcome});
    if (microseconds <= 0) kill(getpid(), SIGKILL);

    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGKILL;
    timer_t timer{};
    const itimerspec when{.it_value = {microseconds / 1000000, microseconds % 1000000 * 1000}};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
        timer_settime(timer, 0, &when, nullptr) != 0) {
      kill(getpid(), SIGKILL);
    }
  }

  void renew_deadline() override {
    watchdog_.renew(trial_seconds_);
    if (channel().rank != 0 || monotonic_seconds() < renewed_ + kSecondsBetweenRenewals) return;
    renewed_ = monotonic_seconds();
    channel().send(Record::Kind::alive);
  }

  // To leave at once would make the launcher end a driver that is in place, before its report.
  void give_up(const harness::Problem& problem) override {
    channel().send({.kind = Record::Kind::gave_up, .outcome = {.problems = {problem}}});
    sleep(kSecondsToBeStopped);
    _exit(1);
  }

 private:
  Watchdog& watchdog_;
  double trial_seconds_;
  bool is_witness_;
  bool case_starts_mpi_;
  bool is_after_trial_ = is_witness_ && *channel().trial_fields != '\0';
  std::optional<harness::TrialKey> last_witness_;
  double renewed_ = 0;
  bool doomed_ = false;
};

// The driver has checked what it could know before the launch.
void check_needs(harness::Context& t, const harness::Needs& needs, harness::Start start) {
  if (needs.start == harness::Start::none && start != needs.start)
    t.unsupported("this launcher tells a process its rank and the size only through MPI_Init");
  if (t.size() < needs.ranks) t.skip(fmt::format("needs {0} ranks: run with -n {0}", needs.ranks));
  if (needs.fault_tolerance == harness::FaultTolerance::on && mpi::fault_tolerance_is_off()) {
    t.skip("fault tolerance is off in this job: it takes Open MPI's mpirun with --with-ft ulfm");
  }
  if (!mpi::has_started_at(needs.start))
    t.unsupported(fmt::format("the library does not provide {}", level_name(needs.start)));
}

}  // namespace

RankResult run_case(const harness::Case& test, const harness::JobSpec& spec,
                    const harness::Progress& progress, int size, Watchdog& watchdog) {
  if (spec.start != harness::Start::none) mpi::let_errors_return();

  ChannelUplink uplink(watchdog, spec);
  harness::Context t(channel().rank, size, spec.settings, uplink, test.id, spec.trials, progress);
  std::optional<harness::Problem> escaped;
  try {
    check_needs(t, test.needs, spec.start);
    test.run(t);
  } catch (const harness::LeaveCase&) {  // NOLINT(bugprone-empty-catch): the outcome says why
  } catch (const std::exception& error) {
    escaped = harness::Problem::of(
        harness::Status::error, {harness::function_in(channel().call.load())},
        "the case threw an exception", {ProblemKind::setup, error.what()}, {t.rank()});
    uplink.found(*escaped);
  }

  uplink.leaving_case();
  RankResult result{t.outcome(), t.victims()};
  if (escaped) result.outcome.add(*escaped);
  if (result.victims.contains(t.rank())) uplink.die(result.outcome, 0);
  return result;
}

}  // namespace commtest::worker
