#include "core/harness/context.hpp"

#include <cstdlib>

namespace commtest::harness {

Trial::~Trial() {
  if (place_.index == 0) return;  // it was moved
  t_.gate_.release(place_);
  if (t_.trial_ != this) return;
  t_.trial_ = nullptr;
  t_.uplink_.leaving_trial();
}

void Trial::enter() {
  if (std::exchange(t_.trial_, this) == this) return;
  t_.uplink_.entering_trial(key_, place_);
  t_.uplink_.entering("", TrialStep::call, start_);
  // The first tells the driver that the case has trials at all.
  const bool is_first = !std::exchange(t_.has_trials_, true);
  if (t_.progress_.is_traced ? t_.rank_ < TrialGate::kCountedRanks : is_first && t_.rank_ == 0)
    t_.uplink_.announce_trial();
}

Context::Context(int rank, int size, const Settings& settings, Uplink& uplink,
                 const std::string& case_id, const TrialPlan& plan, const Progress& progress)
    : rank_(rank),
      size_(size),
      settings_(settings),
      uplink_(uplink),
      plan_(plan),
      progress_(progress),
      gate_(case_id, rank, plan, progress) {
  outcome_.ranks.add(rank);
}

bool Context::check(bool holds, std::string_view subject, Symptom symptom) {
  return holds ? passed() : fail(subject, std::move(symptom));
}

bool Context::warn_unless(bool holds, std::string_view subject, Symptom symptom) {
  return holds ? passed() : warn(subject, std::move(symptom));
}

bool Context::passed(std::int64_t checks) {
  outcome_.checks += checks;
  return true;
}

bool Context::fail(std::string_view subject, Symptom symptom, Call call) {
  ++outcome_.checks;
  record(Status::fail, subject, std::move(symptom), std::move(call));
  return false;
}

bool Context::warn(std::string_view subject, Symptom symptom, Call call) {
  ++outcome_.checks;
  record(Status::warn, subject, std::move(symptom), std::move(call));
  return false;
}

void Context::same_everywhere(const std::string& subject, const std::string& value) {
  ++outcome_.checks;
  Outcome::Uniform& uniform = outcome_.uniform[subject];
  uniform.call = call_behind(subject).name;
  uniform.ranks_by_value[value].add(rank_);
}

Context::Scope::Scope(Context& context, std::string text, Arguments arguments) : context_(context) {
  context_.scopes_.push_back({std::move(text), std::move(arguments)});
}

void Context::entering(const char* text, TrialStep step) {
  judged_call_ = text;
  setting_up(text, step);
}

void Context::setting_up(const char* text, TrialStep step) {
  last_call_ = text;
  step_ = step;
  uplink_.entering(text, step, trial_ != nullptr ? trial_->start_ : 0);
}

std::optional<Trial> Context::admit(const RankSet& members, TrialKey key) {
  if (plan_.trial_seconds > 0) renew_deadline();
  for (const ScopeEntry& scope : scopes_) {
    for (const auto& [name, value] : scope.arguments)
      key.arguments.emplace_back(name.c_str(), value);
  }
  std::optional<TrialPlace> place = gate_.admit(members, key, outcome_);
  if (!place) return std::nullopt;
  return std::make_optional<Trial>(*this, std::move(key), std::move(*place));
}

void Context::trial(TrialKey key, const std::function<void()>& body) {
  std::optional<Trial> admitted = admit(RankSet::all(size_), std::move(key));
  if (!admitted) return;
  admitted->enter();
  body();
}

void Context::note(const std::string& key, std::string value) {
  outcome_.notes[key] = std::move(value);
}

void Context::publish(const Json& data) { uplink_.publish(data); }

void Context::unsupported(std::string reason) {
  outcome_.unsupported = std::move(reason);
  throw LeaveCase();
}

void Context::skip(std::string what_would_run_it) {
  outcome_.skipped = std::move(what_would_run_it);
  throw LeaveCase();
}

void Context::error(std::string_view subject, Symptom symptom) {
  record(Status::error, subject, std::move(symptom), {});
  throw LeaveCase();
}

void Context::give_up(std::string why, const RankSet& silent) {
  uplink_.give_up(
      Problem::of(Status::fail, {}, "", {ProblemKind::missing, std::move(why)}, silent));
  std::abort();
}

void Context::order_deaths(const RankSet& victims) { victims_.add(victims); }

void Context::kill(const RankSet& victims) {
  order_deaths(victims);
  if (victims.contains(rank_)) die();
}

void Context::die() {
  die_after(0);
  std::abort();
}

void Context::die_after(std::int64_t microseconds) { uplink_.die(outcome_, microseconds); }

Call Context::call_behind(std::string_view subject) const {
  std::string named = function_in(subject);
  return {named.empty() ? function_in(judged_call_) : std::move(named)};
}

void Context::record(Status status, std::string_view subject, Symptom symptom, Call call) {
  if (call.name.empty()) call = call_behind(subject);
  // An error code is the call's own doing; all else is found afterwards.
  const bool is_of_call =
      symptom.kind == ProblemKind::wrong_error || symptom.kind == ProblemKind::setup;
  call.step = name(is_of_call ? step_ : TrialStep::check);
  if (trial_ != nullptr) {
    call.function = trial_->key().function;
    if (call.name.empty()) call.name = call.function;
    call.arguments.merge(as_texts(trial_->key().arguments));
    call.trial.merge(as_texts(trial_->key().stored));
    if (trial_->start_ > 0) call.arguments[kStart] = std::to_string(trial_->start_);
  }
  // The innermost scope that names an argument knows best.
  for (auto entry = scopes_.rbegin(); entry != scopes_.rend(); ++entry) {
    call.arguments.insert(entry->arguments.begin(), entry->arguments.end());
  }
  std::string where;
  const auto add = [&](std::string_view part) {
    if (!part.empty()) where.append(where.empty() ? "" : "; ").append(part);
  };
  for (const auto& entry : scopes_) add(entry.text);
  add(symptom.example);
  const std::string last = last_call_;
  if (symptom.example.empty() && !last.empty() && subject != last) add("after " + last);
  symptom.example = std::move(where);
  Problem problem = Problem::of(advisory_ ? Status::warn : status, std::move(call),
                                std::string(subject), std::move(symptom), {rank_});
  // Each sighting is held against the records by itself, before it merges with others.
  problem.known_issue = gate_.known_as(problem);
  if (outcome_.add(problem)) uplink_.found(problem);
}

}  // namespace commtest::harness
