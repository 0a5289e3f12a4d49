#include "core/harness/trial.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "core/support/json_struct.hpp"

namespace commtest::harness {
namespace {

constexpr std::array kStepNames = {"set-up", "call",     "start",       "wait",
                                   "check",  "clean-up", "MPI_Finalize"};

// What comes before a field's name. An argument has nothing.
constexpr std::string_view kStoredMark = ".";
constexpr std::string_view kOwnMark = ":";

class FieldWriter {
 public:
  explicit FieldWriter(std::span<char> to) : to_(to.first(to.size() - 1)) {}

  bool add(std::string_view mark, std::string_view field, std::string_view value) {
    if (length + mark.size() + field.size() + value.size() + 2 > to_.size()) return false;
    to_[length++] = kLabelSeparator;
    for (const std::string_view part : {mark, field, std::string_view("="), value})
      length += part.copy(to_.data() + length, part.size());
    return true;
  }

  bool add(std::string_view mark, std::string_view field, std::int64_t value) {
    const fmt::format_int digits(value);
    return add(mark, field, std::string_view(digits.data(), digits.size()));
  }

  bool add(std::string_view mark, const Argument& argument) {
    return std::visit([&](const auto& value) { return add(mark, argument.name, value); },
                      argument.value);
  }

  std::size_t length = 0;

 private:
  std::span<char> to_;
};

std::int64_t number_in(const std::string& text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

const char* name(TrialStep step) { return kStepNames[static_cast<std::size_t>(step)]; }

std::vector<std::string> step_names() { return {kStepNames.begin(), kStepNames.end()}; }

Arguments as_texts(const ArgumentList& list) {
  Arguments texts;
  for (const Argument& argument : list) {
    texts.emplace(argument.name, std::visit([](const auto& value) { return fmt::to_string(value); },
                                            argument.value));
  }
  return texts;
}

void TrialCounts::add(const TrialCounts& more) {
  run += more.run;
  blocked += more.blocked;
  not_reached += more.not_reached;
}

COMMTEST_JSON_STRUCT(TrialPlace, group, index, first_open)
COMMTEST_JSON_STRUCT(Progress, lost, given_up, is_traced)
COMMTEST_JSON_STRUCT(TrialCounts, run, blocked, not_reached)

void write_trial_fields(std::span<char> to, const TrialKey& key, const TrialPlace& place) {
  FieldWriter fields(to);
  fields.add(kOwnMark, "function", key.function);
  fields.add(kOwnMark, "group", place.group);
  fields.add(kOwnMark, "index", place.index);
  fields.add(kOwnMark, "open", place.first_open);
  fields.add(kOwnMark, "ranks", place.ranks);
  fields.add(kOwnMark, "nth", place.nth);
  fields.add(kOwnMark, "title", key.title);
  for (const Argument& argument : key.arguments) fields.add("", argument);
  const std::size_t without_stored = fields.length;
  for (const Argument& argument : key.stored) {
    if (fields.add(kStoredMark, argument)) continue;
    fields.length = without_stored;
    break;
  }
  to[fields.length] = '\0';
}

std::string_view write_label(std::span<char> to, const char* call, const char* trial_fields,
                             TrialStep step, int start) {
  const auto written =
      fmt::format_to_n(to.data(), to.size(), "{0}{1}{2}step={3}{1}{2}start={4}{5}", call,
                       kLabelSeparator, kOwnMark, name(step), start, trial_fields);
  return {to.data(), written.out};
}

Position read_label(std::string_view label) {
  const auto take = [&] {
    const std::string_view piece = label.substr(0, label.find(kLabelSeparator));
    label.remove_prefix(std::min(piece.size() + 1, label.size()));
    return piece;
  };
  Position position{std::string(take())};
  Call& call = position.call = {function_in(position.text)};
  Arguments own;
  while (!label.empty()) {
    std::string_view field = take();
    Arguments& fields = field.starts_with(kOwnMark)      ? own
                        : field.starts_with(kStoredMark) ? call.trial
                                                         : call.arguments;
    if (&fields != &call.arguments) field.remove_prefix(1);
    const std::size_t equals = field.find('=');
    fields.emplace(field.substr(0, equals), field.substr(equals + 1));
  }
  call.function = own["function"];
  call.step = own["step"];
  if (call.name.empty()) call.name = call.function;
  position.place = {own["group"], number_in(own["index"]), number_in(own["open"]),
                    static_cast<int>(number_in(own["ranks"])), number_in(own["nth"])};
  std::string with = own["title"];
  if (!call.arguments.empty()) with += (with.empty() ? "" : ", ") + listed(call.arguments);
  if (number_in(own["start"]) > 0) call.arguments[kStart] = own["start"];
  if (position.text.empty()) position.text = call.function;
  if (!with.empty()) position.text += " with " + with;
  return position;
}

}  // namespace commtest::harness
