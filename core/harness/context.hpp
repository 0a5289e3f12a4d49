#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/harness/outcome.hpp"
#include "core/harness/settings.hpp"
#include "core/harness/trial_gate.hpp"
#include "core/support/json_fwd.hpp"

namespace commtest::harness {

class Context;

// Thrown to leave a case early. Only the worker's runner catches it.
class LeaveCase : public std::exception {};

// How a case reaches the driver before it ends. None of this goes through MPI.
class Uplink {
 public:
  virtual ~Uplink() = default;
  virtual void entering(const char* call, TrialStep step, int start) = 0;
  virtual void entering_trial(const TrialKey& key, const TrialPlace& place) = 0;
  virtual void leaving_trial() = 0;
  // Tells the driver of the trial just entered, for a job that may end without a word.
  virtual void announce_trial() = 0;
  virtual void found(const Problem& problem) = 0;
  virtual void publish(const Json& data) = 0;
  virtual void die(const Outcome& outcome, std::int64_t microseconds) = 0;
  virtual void renew_deadline() = 0;
  virtual void give_up(const Problem& problem) = 0;
};

// A value as failure messages show it.
template <class T>
std::string show(const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    return fmt::format("\"{}\"", std::string_view(value));
  } else if constexpr (std::is_pointer_v<T>) {
    return fmt::format("{}", static_cast<const void*>(value));
  } else if constexpr (std::same_as<T, RankSet>) {
    return "{" + value.text() + "}";
  } else if constexpr (requires { value.begin(); }) {
    std::string text;
    for (const auto& element : value) text += (text.empty() ? "" : ", ") + show(element);
    return "{" + text + "}";
  } else {
    return fmt::format("{}", value);
  }
}

// A trial that this job is to run, from its admission to its end.
class Trial {
 public:
  Trial(Context& t, TrialKey key, TrialPlace place)
      : t_(t), key_(std::move(key)), place_(std::move(place)) {}
  Trial(Trial&& other) noexcept
      : t_(other.t_), key_(std::move(other.key_)), place_(std::exchange(other.place_, {})) {}
  ~Trial();

  const TrialKey& key() const { return key_; }
  const TrialPlace& place() const { return place_; }

  // Calls and problems are this trial's from now on, until another is entered or it ends. It must
  // stay where it is.
  void enter();

 private:
  friend class Context;

  Context& t_;
  TrialKey key_;
  TrialPlace place_;
  int start_ = 0;
};

// One rank's view of one run of a case. A failed check is recorded and the case goes on, since a
// rank that leaves early strands its peers. Not thread-safe; no member is an MPI collective.
class Context {
 public:
  Context(int rank, int size, const Settings& settings, Uplink& uplink, const std::string& case_id,
          const TrialPlan& plan, const Progress& progress);

  int rank() const { return rank_; }  // in MPI_COMM_WORLD
  int size() const { return size_; }
  const Settings& settings() const { return settings_; }

  // Each of these is one check of `subject`, and returns whether it held. A problem is put down to
  // the function that the subject names, or else to the call that was entered last, and gets the
  // arguments of the living scopes.
  bool check(bool holds, std::string_view subject, Symptom symptom);
  bool warn_unless(bool holds, std::string_view subject, Symptom symptom);

  template <class T>
  bool equal(std::string_view subject, const T& observed, const std::type_identity_t<T>& expected,
             const char* output = "") {
    if (observed == expected) return passed();
    return fail(subject,
                mismatch(ProblemKind::wrong_value, show(expected), show(observed)).about(output));
  }

  // For checks that describe a symptom only when they fail. `call` overrules the subject.
  bool passed(std::int64_t checks = 1);
  bool fail(std::string_view subject, Symptom symptom, Call call = {});
  bool warn(std::string_view subject, Symptom symptom, Call call = {});

  // Fails the case unless all ranks that name this subject give the same value. Once per subject.
  void same_everywhere(const std::string& subject, const std::string& value);

  // While it lives, each problem has its text in the example, and its arguments.
  class [[nodiscard]] Scope {
   public:
    Scope(Context& context, std::string text, Arguments arguments = {});
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { context_.scopes_.pop_back(); }

   private:
    Context& context_;
  };
  Scope scope(std::string text, Arguments arguments = {}) {
    return {*this, std::move(text), std::move(arguments)};
  }
  // on("comm", "MPI_COMM_SELF") reads "on MPI_COMM_SELF", and with("count", 3) "count=3".
  Scope on(const char* argument, const std::string& object) {
    return scope("on " + object, {{argument, object}});
  }
  template <class T>
  Scope with(const char* argument, const T& value) {
    return scope(fmt::format("{}={}", argument, value), {{argument, fmt::to_string(value)}});
  }

  // Names the call that this rank is about to make, for crashes, hangs and failed checks. `text`
  // holds its name, and must live as long as the process. The macros of core/mpi/checks.hpp do
  // this.
  void entering(const char* text, TrialStep step = TrialStep::call);
  // The same for a call that later checks are not about.
  void setting_up(const char* text, TrialStep step = TrialStep::set_up);

  // Declares a trial, whose key also gets the arguments of the living scopes. It gives none if this
  // job is not to run it. All of `members` must declare it alike, and in the same order.
  std::optional<Trial> admit(const RankSet& members, TrialKey key);

  // What follows in the trial is in or after this start of a persistent request, counted from 1.
  void at_start(int start) {
    if (trial_ != nullptr) trial_->start_ = start;
  }

  // Collective over the world: one row of a table, as a trial.
  void trial(TrialKey key, const std::function<void()>& body);

  // For what the standard leaves open or only advises: while this holds, a problem is a warning.
  void only_warn(bool holds = true) { advisory_ = holds; }

  // A fact for the report that is no verdict. The lowest rank's value stands.
  void note(const std::string& key, std::string value);

  // Sends data to the driver at once, so it outlives a later crash. Only rank 0 is sure to reach
  // the driver in place; in a case that kills, every rank does.
  void publish(const Json& data);

  // For a case of any length: this rank has the case's timeout anew. Every rank must keep calling
  // it.
  void renew_deadline() { uplink_.renew_deadline(); }

  // For rank 0, when some ranks will never finish the case: has the job ended at once. `silent` are
  // the ranks that are to blame, if any are known.
  [[noreturn]] void give_up(std::string why, const RankSet& silent);

  // These leave the case. All ranks must come to the same decision, except for error().
  [[noreturn]] void unsupported(std::string reason);
  [[noreturn]] void skip(std::string what_would_run_it);
  [[noreturn]] void error(std::string_view subject, Symptom symptom);

  // For Effect::kills. Every living rank orders the same deaths, by world rank; any other death is
  // a crash. A victim then dies by SIGKILL when it calls die(), when the delay of die_after() has
  // passed, or at the latest when the case returns. kill() orders the deaths and calls die().
  void order_deaths(const RankSet& victims);
  void kill(const RankSet& victims);
  [[noreturn]] void die();
  void die_after(std::int64_t microseconds);
  const RankSet& victims() const { return victims_; }

  const Outcome& outcome() const { return outcome_; }

 private:
  friend class Trial;

  struct ScopeEntry {
    std::string text;
    Arguments arguments;
  };

  Call call_behind(std::string_view subject) const;
  void record(Status status, std::string_view subject, Symptom symptom, Call call);

  int rank_;
  int size_;
  const Settings& settings_;
  Uplink& uplink_;
  const TrialPlan& plan_;
  const Progress& progress_;
  TrialGate gate_;
  Trial* trial_ = nullptr;  // the one that was entered last, while it lasts
  bool has_trials_ = false;
  TrialStep step_ = TrialStep::set_up;
  Outcome outcome_;
  RankSet victims_;
  std::vector<ScopeEntry> scopes_;
  const char* last_call_ = "";
  const char* judged_call_ = "";
  bool advisory_ = false;
};

}  // namespace commtest::harness
