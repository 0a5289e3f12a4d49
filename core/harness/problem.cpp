#include "core/harness/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "core/support/json_struct.hpp"

namespace commtest::harness {

namespace {

std::string first_value(const Problem& problem, const std::string& field) {
  if (field == kCall) return problem.call;
  if (field == kFunction) return problem.function;
  if (field == kStep) return problem.step;
  const auto argument = problem.arguments.find(field);
  return argument == problem.arguments.end() ? "" : argument->second;
}

}  // namespace

std::string name(ProblemKind kind) {
  constexpr std::array kNames = {"wrong-value",
                                 "wrong-signedness",
                                 "wrong-tie",
                                 "wrong-order",
                                 "unwritten",
                                 "ignored-operand",
                                 "stray-write",
                                 "wrong-error",
                                 "wrong-handle",
                                 "wrong-layout",
                                 "missing",
                                 "unexpected",
                                 "missing-callback",
                                 "extra-callback",
                                 "wrong-callback",
                                 "early-completion",
                                 "disagreement",
                                 "too-many",
                                 "setup",
                                 "crash",
                                 "hang"};
  static_assert(kNames.size() == static_cast<std::size_t>(ProblemKind::hang) + 1);
  return kNames.at(static_cast<int>(kind));
}

// Such a name has both cases after its first letter, unlike a constant or a word.
std::string function_in(std::string_view text) {
  constexpr std::size_t kShortest = 7;  // "KiB" is none
  const auto in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  for (auto start = text.begin();
       (start = std::find_if(start, text.end(), in_name)) != text.end();) {
    const std::string_view word(start, std::find_if_not(start, text.end(), in_name));
    if (word.size() >= kShortest && std::ranges::any_of(word.substr(1), isupper) &&
        std::ranges::any_of(word, islower)) {
      return std::string(word);
    }
    start += word.size();
  }
  return "";
}

std::string listed(const Arguments& arguments) {
  std::string text;
  for (const auto& [key, value] : arguments) {
    if (!value.empty()) text += fmt::format("{}{}={:.200}", text.empty() ? "" : ", ", key, value);
  }
  return text;
}

std::string without_addresses(std::string text) {
  constexpr std::size_t kFewestDigits = 9;  // more than a handle of 32 bits has
  for (std::size_t at = 0; (at = text.find("0x", at)) != std::string::npos;) {
    at += 2;
    const std::size_t digits =
        std::min(text.find_first_not_of("0123456789abcdef", at), text.size()) - at;
    if (digits >= kFewestDigits) text.replace(at, digits, "...");
  }
  return text;
}

Symptom mismatch(ProblemKind kind, std::string expected, std::string observed) {
  std::string text = fmt::format("expected {}, observed {}", expected, observed);
  return {kind, std::move(text), std::move(expected), std::move(observed)};
}

Symptom shown_by(ProblemKind kind, std::string text, std::string_view place, std::string expected,
                 std::string observed) {
  Symptom symptom = mismatch(kind, std::move(expected), std::move(observed));
  symptom.example = fmt::format("{}{}{}", place, place.empty() ? "" : ": ", symptom.text);
  symptom.text = std::move(text);
  return symptom;
}

Problem Problem::of(Status status, Call call, std::string subject, Symptom symptom, RankSet ranks) {
  return {.status = status,
          .kind = name(symptom.kind),
          .call = std::move(call.name),
          .arguments = std::move(call.arguments),
          .function = std::move(call.function),
          .step = std::move(call.step),
          .output = std::move(symptom.output),
          .rule = std::move(symptom.rule),
          .expected = std::move(symptom.expected),
          .observed = std::move(symptom.observed),
          .subject = std::move(subject),
          .symptom = std::move(symptom.text),
          .example = std::move(symptom.example),
          .ranks = std::move(ranks),
          .trial = std::move(call.trial)};
}

bool Problem::is_same_as(const Problem& other) const {
  return status == other.status && subject == other.subject && symptom == other.symptom &&
         kind == other.kind && output == other.output && rule == other.rule &&
         known_issue == other.known_issue;
}

bool Problem::absorb(const Problem& other) {
  constexpr std::size_t kMostValues = 64;
  ranks.add(other.ranks);
  count += other.count;
  std::set<std::string> fields = {kCall, kFunction, kStep};
  for (const Problem* problem : {&std::as_const(*this), &other}) {
    for (const auto& argument : problem->arguments) fields.insert(argument.first);
    for (const auto& entry : problem->others) fields.insert(entry.first);
  }
  bool news = false;
  for (const std::string& field : fields) {
    for (const std::string& value : other.values_of(field)) {
      if (value == first_value(*this, field)) continue;
      auto& values = others[field];
      const bool fits = values.size() < kMostValues || values.contains(value);
      news = values.insert(fits ? value : kFurtherValues).second || news;
    }
  }
  return news;
}

std::set<std::string> Problem::values_of(const std::string& field) const {
  std::set<std::string> values = {first_value(*this, field)};
  if (const auto more = others.find(field); more != others.end())
    values.insert(more->second.begin(), more->second.end());
  return values;
}

std::string Problem::text() const {
  return (subject.empty() ? "" : subject + ": ") + symptom +
         (example.empty() ? "" : " [" + example + "]");
}

std::string Problem::check() const {
  const std::string whole = text();
  return without_addresses(
      whole.substr(0, std::min({whole.find(" ["), whole.find(" (rank"), whole.find('\n')})));
}

COMMTEST_JSON_STRUCT(Problem, status, kind, call, arguments, function, step, signal, output, rule,
                     expected, observed, subject, symptom, example, ranks, count, others, trial,
                     hosts, variant, known_issue, regression_of, as_in, algorithm, forced_by,
                     avoided_by)

void to_json(Json& json, const Status& value) { json = name(value); }

// NLOHMANN_JSON_SERIALIZE_ENUM would read a name that it does not know as the first status.
void from_json(const Json& json, Status& value) {
  const auto text = json.get<std::string>();
  const auto status = parse_status(text);
  if (!status)
    throw Json::other_error::create(0, fmt::format("\"{}\" is not a status", text), &json);
  value = *status;
}

}  // namespace commtest::harness
