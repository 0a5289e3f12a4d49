#include "core/harness/context.hpp"

#include <cstdlib>

namespace commtest::harness {

Context::Context(int rank, int size, const Settings& settings, Uplink& uplink)
    : rank_(rank), size_(size), settings_(settings), uplink_(uplink) {
  outcome_.ranks.add(rank);
}

bool Context::check(bool holds, std::string_view subject, std::string_view symptom) {
  return holds ? passed() : fail(subject, symptom);
}

bool Context::warn_unless(bool holds, std::string_view subject, std::string_view symptom) {
  return holds ? passed() : warn(subject, symptom);
}

bool Context::passed(std::int64_t checks) {
  outcome_.checks += checks;
  return true;
}

bool Context::fail(std::string_view subject, std::string_view symptom, std::string_view example) {
  ++outcome_.checks;
  record(Gravity::failure, subject, symptom, example);
  return false;
}

bool Context::warn(std::string_view subject, std::string_view symptom, std::string_view example) {
  ++outcome_.checks;
  record(Gravity::warning, subject, symptom, example);
  return false;
}

void Context::same_everywhere(const std::string& subject, const std::string& value) {
  ++outcome_.checks;
  outcome_.uniform[subject][value].add(rank_);
}

Context::Scope::Scope(Context& context, std::string text) : context_(context) {
  context_.scopes_.push_back(std::move(text));
}

void Context::entering(const char* call) {
  last_call_ = call;
  uplink_.entering(call);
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

void Context::error(std::string_view subject, std::string_view symptom) {
  record(Gravity::error, subject, symptom, "");
  throw LeaveCase();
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

void Context::record(Gravity gravity, std::string_view subject, std::string_view symptom,
                     std::string_view example) {
  std::string where;
  const auto add = [&](std::string_view part) {
    if (!part.empty()) where.append(where.empty() ? "" : "; ").append(part);
  };
  for (const auto& text : scopes_) add(text);
  add(example);
  if (example.empty() && *last_call_ != '\0' && subject != last_call_) {
    add(std::string("after ") + last_call_);
  }
  if (outcome_.add({gravity, std::string(subject), std::string(symptom), where, {rank_}})) {
    uplink_.found(outcome_.problems.back());
  }
}

}  // namespace commtest::harness
