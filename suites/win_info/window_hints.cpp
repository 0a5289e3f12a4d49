// Each standard hint on each flavour of window, at creation and changed later.
#include <fmt/ranges.h>

#include <algorithm>

#include "core/mpi/checks.hpp"
#include "suites/win_info/hinted_window.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

// The flavours on which a library showed something, for a note.
class Flavours {
 public:
  void add(kit::Flavour flavour, bool shown) {
    ++tried_;
    if (shown) names_.emplace_back(short_name(flavour));
  }
  std::string text() const {
    if (names_.empty()) return "none";
    return names_.size() == tried_ ? "all" : fmt::format("{}", fmt::join(names_, ", "));
  }

 private:
  std::size_t tried_ = 0;
  std::vector<std::string> names_;
};

// A site may have no component for windows over its network, or none at all, which only warns. On
// one process, a library that has windows has no such reason to lack a flavour.
void flavours_exist(Context& t) {
  for (MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF}) {
    const char* name = comm == MPI_COMM_SELF ? "MPI_COMM_SELF" : "MPI_COMM_WORLD";
    const bool is_required =
        comm == MPI_COMM_SELF &&
        kit::WindowMaker(t, kit::Flavour::create, comm).refusal() == MPI_SUCCESS;
    for (const kit::Flavour flavour : kit::kFlavours) {
      const int refusal = kit::WindowMaker(t, flavour, comm).refusal();
      const std::string subject = fmt::format("{} on {}", constructor_name(flavour), name);
      const harness::Symptom symptom = {
          ProblemKind::wrong_error,
          fmt::format("gives {} even without hints, so this flavour goes untested",
                      mpi::class_name(refusal)),
          "MPI_SUCCESS", mpi::class_name(refusal)};
      if (is_required) {
        t.check(refusal == MPI_SUCCESS, subject, symptom);
      } else {
        t.warn_unless(refusal == MPI_SUCCESS, subject, symptom);
      }
    }
  }
}

void defaults(Context& t) {
  for (auto& maker : kit::window_makers(t)) {
    HintedWindow plain(t, maker, {});
    const HintedWindow empty(t, maker.flavour(), maker.make(make_info(t, {})), {});
    plain.hints.change({});
  }
}

// Returns whether the window showed the hint.
bool given_at_creation(Context& t, kit::WindowMaker& maker, const Hint& hint,
                       const std::string& value, const HintWatch& plain) {
  const auto scope = t.scope(fmt::format("made with {}={}", hint.key, value),
                             {{"info", fmt::format("{}={}", hint.key, value)}});
  HintedWindow hinted(t, maker, {{hint.key, value}, {kUnknownKey, "1"}});
  const bool shown = hinted.hints.reports(hint.key, value);
  check_default_is_shown(hint, plain, hinted.hints);
  hinted.hints.change({{hint.key, hint.fallback}});
  return shown;
}

// Returns whether the window showed the hint.
bool given_later(Context& t, const Hint& hint, HintWatch& watch) {
  bool shown = false;
  for (const auto& value : hint.others) {
    const auto scope = t.scope(fmt::format("changed to {}={}", hint.key, value),
                               {{"info", fmt::format("{}={}", hint.key, value)}});
    watch.change({{hint.key, value}});
    shown = shown || watch.reports(hint.key, value);
  }
  watch.change({{hint.key, hint.fallback}});
  return shown;
}

void one_hint(Context& t, const Hint& hint) {
  // Each value given at creation costs a window.
  const std::size_t values = hint.others.size();
  const std::size_t tried = t.settings().thorough ? values : std::min<std::size_t>(values, 2);
  Flavours at_creation;
  Flavours later;
  for (auto& maker : kit::window_makers(t)) {
    HintedWindow plain(t, maker, {});
    bool shown = false;
    for (std::size_t i = 0; i < tried; ++i) {
      shown = given_at_creation(t, maker, hint, hint.others[i], plain.hints) || shown;
    }
    at_creation.add(maker.flavour(), shown);
    later.add(maker.flavour(), given_later(t, hint, plain.hints));
  }
  t.note(hint.key, fmt::format("flavours that honour it at creation: {}; later: {}",
                               at_creation.text(), later.text()));
}

void unknown_key(Context& t) {
  const std::string longest_key(MPI_MAX_INFO_KEY - 1, 'k');
  // Near misses of real keys, which a comparison of prefixes would take for them.
  const Entries unknown = {{kUnknownKey, "1"},
                           {longest_key, std::string(MPI_MAX_INFO_VAL - 1, 'v')},
                           {"no_lock", "true"},
                           {"no_locks_", "true"},
                           {"accumulate", "none"}};
  Flavours echoed;
  for (auto& maker : kit::window_makers(t)) {
    HintedWindow hinted(t, maker, unknown);
    echoed.add(maker.flavour(), hinted.hints.reported().contains(kUnknownKey));
    hinted.hints.change({{kUnknownKey, "2"}, {"commtest_another_hint", "true"}});
  }
  t.note("unknown key", "flavours that echo it, and so seem to honour any hint: " + echoed.text());
}

// Takes the hints to their defaults one at a time and back, so each change has neighbours to spare.
void change_each_in_turn(Context& t, kit::WindowMaker& maker) {
  HintedWindow hinted(t, maker, all_changed(window_hints()));
  hinted.hints.change({});
  hinted.hints.change({{kUnknownKey, "1"}});
  for (const Hint& hint : window_hints()) {
    const auto scope = t.scope("changing " + hint.key);
    hinted.hints.change({{hint.key, hint.fallback}});
    hinted.hints.change({{hint.key, hint.others.front()}});
  }
}

void others_are_kept(Context& t, MPI_Comm comm) {
  for (auto& maker : kit::window_makers(t, comm)) change_each_in_turn(t, maker);
}

}  // namespace

harness::Cases window_hint_cases() {
  harness::Cases cases = {
      {.id = "win-info.window.flavours",
       .claim = "Windows of all four flavours can be made, on the world and on one process.",
       .source = "MPI, One-Sided Communications: Initialization",
       .run = flavours_exist},
      {.id = "win-info.window.defaults",
       .claim = "A window that was given no hints shows no standard hint but at its default.",
       .source = kWindowInfoSource,
       .run = defaults},
      {.id = "win-info.window.unknown-key",
       .claim = "Unknown keys are tolerated, at creation and later, and change no hint.",
       .source = kWindowInfoSource,
       .run = unknown_key},
      {.id = "win-info.window.others-kept",
       .claim = "MPI_Win_set_info leaves alone the hints that it does not name.",
       .source = kWindowInfoSource,
       .run = [](Context& t) { others_are_kept(t, MPI_COMM_WORLD); }},
      {.id = "win-info.window.one-process",
       .claim = "Hints follow the same rules on a window of MPI_COMM_SELF.",
       .source = kWindowInfoSource,
       .run = [](Context& t) { others_are_kept(t, MPI_COMM_SELF); }}};
  for (const Hint& hint : window_hints()) {
    std::string name = hint.key;
    std::ranges::replace(name, '_', '-');
    cases.push_back({.id = "win-info.hint." + name,
                     .claim = hint.key + ", given at creation or later, shows its default or a "
                                         "value that the window was given.",
                     .source = kWindowInfoSource,
                     .run = [&hint](Context& t) { one_hint(t, hint); }});
  }
  return cases;
}

}  // namespace commtest::suites::win_info
