#include "suites/win_info/hints.hpp"

#include <algorithm>
#include <sstream>

#include "core/mpi/checks.hpp"
#include "core/mpi/library.hpp"

namespace commtest::suites::win_info {
namespace {

std::set<std::string> items(const std::string& list) {
  std::set<std::string> result;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream >> std::ws, item, ',');) {
    result.insert(item.substr(0, item.find_last_not_of(' ') + 1));
  }
  return result;
}

}  // namespace

const Hints& window_hints() {
  static const Hints hints = {
      {"no_locks", "false", {"true"}},
      {"accumulate_ordering",
       "rar,raw,war,waw",
       {"none", "rar,waw", "rar", "raw", "war", "waw", "war,raw", "waw,war,raw"}},
      {"accumulate_ops", "same_op_no_op", {"same_op"}},
      {"same_size", "false", {"true"}},
      {"same_disp_unit", "false", {"true"}},
      {"alloc_shared_noncontig", "false", {"true"}},
      {"mpi_accumulate_granularity", "0", {"8"}}};
  return hints;
}

const Hints& communicator_hints() {
  static const Hints hints = {{"mpi_assert_no_any_tag", "false", {"true"}},
                              {"mpi_assert_no_any_source", "false", {"true"}},
                              {"mpi_assert_exact_length", "false", {"true"}},
                              {"mpi_assert_allow_overtaking", "false", {"true"}}};
  return hints;
}

Entries all_changed(const Hints& hints) {
  Entries entries;
  for (const Hint& hint : hints) entries[hint.key] = hint.others.front();
  return entries;
}

Entries all_defaults(const Hints& hints) {
  Entries entries;
  for (const Hint& hint : hints) entries[hint.key] = hint.fallback;
  return entries;
}

bool same_value(const std::string& a, const std::string& b) { return items(a) == items(b); }

HintWatch::HintWatch(harness::Context& t, const Hints& hints, HintCalls calls, const Entries& given,
                     const Entries& inherited)
    : t_(&t), hints_(&hints), calls_(std::move(calls)) {
  for (const Hint& hint : hints) allowed_[hint.key].insert(hint.fallback);
  allow(given);
  allow(inherited);
  reported_ = read();
}

void HintWatch::allow(const Entries& values) {
  for (const auto& [key, value] : values) allowed_[key].insert(value);
}

mpi::Info HintWatch::fetch() {
  mpi::Info info;
  t_->entering(calls_.get_name);
  if (mpi::check_class(*t_, calls_.get_name, calls_.get(info.address()), MPI_SUCCESS)) {
    t_->check(!info.is_null(), calls_.get_name,
              mismatch(ProblemKind::wrong_handle, "an info object", "MPI_INFO_NULL"));
  }
  return info;
}

Entries HintWatch::read() {
  const mpi::Info info = fetch();
  if (info.is_null()) return {};
  Entries entries = entries_of(*t_, info);
  for (const auto& [key, value] : entries) {
    const auto allowed = allowed_.find(key);
    if (allowed == allowed_.end()) continue;  // a hint of the library's own
    const auto matches = [&observed = value](const auto& one) { return same_value(one, observed); };
    if (std::ranges::any_of(allowed->second, matches)) {
      t_->passed();
    } else {
      harness::Symptom symptom = mismatch(
          ProblemKind::wrong_value, "the default or a value given to it", harness::show(value));
      symptom.expected = symptom.example = "one of " + harness::show(allowed->second);
      check(false, key, std::move(symptom));
    }
  }
  return entries;
}

bool HintWatch::reports(const std::string& key, const std::string& value) const {
  const auto shown = lookup(reported_, key);
  return shown && same_value(*shown, value);
}

void HintWatch::check(bool holds, const std::string& key, harness::Symptom symptom) const {
  if (holds) {
    t_->passed();
  } else {
    t_->fail(subject(key), std::move(symptom), {calls_.get_name, {{"key", key}}});
  }
}

void HintWatch::change(const Entries& changes) {
  const Entries before = reported_;
  mpi::Info info = make_info(*t_, changes);
  t_->entering(calls_.set_name);
  mpi::check_class(*t_, calls_.set_name, calls_.set(info), MPI_SUCCESS);
  info.reset();
  allow(changes);
  reported_ = read();
  for (const Hint& hint : *hints_) {
    if (const auto value = lookup(changes, hint.key)) {
      check_changed(hint, before, *value);
    } else {
      check_kept(hint, before, fmt::format("{} without this key", calls_.set_name));
    }
  }
}

void HintWatch::expect_unchanged(const std::string& cause) {
  const Entries before = std::exchange(reported_, read());
  for (const Hint& hint : *hints_) check_kept(hint, before, cause);
}

void HintWatch::check_kept(const Hint& hint, const Entries& before, const std::string& cause) {
  const auto old = lookup(before, hint.key);
  if (!old) return;
  if (reports(hint.key, *old)) {
    t_->passed();
    return;
  }
  const auto now = lookup(reported_, hint.key);
  check(false, hint.key,
        {now ? ProblemKind::wrong_value : ProblemKind::missing,
         fmt::format("expected \"{}\" still after {}, observed {}", *old, cause, show_value(now)),
         show_value(old), show_value(now)});
}

// A library may take the new value, keep the old one, or fall back to the default. Only from
// MPI 4.0 must it go on showing a hint that it supports.
void HintWatch::check_changed(const Hint& hint, const Entries& before, const std::string& value) {
  if (!before.contains(hint.key) || !mpi::claims_standard(4, 0)) return;
  check(reported_.contains(hint.key), hint.key,
        mismatch(ProblemKind::missing,
                 fmt::format("a value after {} to \"{}\"", calls_.set_name, value), "no such key"));
}

void check_default_is_shown(const Hint& hint, const HintWatch& plain, const HintWatch& hinted) {
  const bool supported =
      hinted.reported().contains(hint.key) && !hinted.reported().contains(kUnknownKey);
  if (!supported || !mpi::claims_standard(4, 0)) return;
  plain.check(plain.reported().contains(hint.key), hint.key,
              mismatch(ProblemKind::missing,
                       fmt::format("the default \"{}\" of a supported hint", hint.fallback),
                       "no such key"));
}

}  // namespace commtest::suites::win_info
