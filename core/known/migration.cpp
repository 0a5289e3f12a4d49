#include "core/known/migration.hpp"

#include <fmt/format.h>

#include "core/known/fields.hpp"
#include "core/support/text.hpp"

namespace commtest::known {
namespace {

using harness::Match;
using harness::Matches;
using Extent = RegexReader::Extent;

void refuse_beside(JsonFields& entry, const char* given, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (entry.has(key)) throw entry.error(key, fmt::format("give this or \"{}\", not both", given));
  }
}

Releases old_range(std::string library, JsonFields range) {
  range.field("from");
  Releases releases = read_range(std::move(library), range);
  range.reject_unread();
  return releases;
}

std::vector<Releases> old_releases(JsonFields& entry) {
  if (!entry.offers("libraries")) {
    std::string library = read_text(entry, "library");
    return {old_range(std::move(library), entry.object("versions"))};
  }
  refuse_beside(entry, "libraries", {"library", "versions"});
  JsonFields libraries = entry.object("libraries");
  std::vector<Releases> all;
  for (const auto& item : entry.field("libraries").items())
    all.push_back(old_range(item.key(), libraries.object(item.key().c_str())));
  if (all.empty()) throw entry.error("libraries", "this must not be empty");
  return all;
}

Matches outcome_of_symptom(JsonFields& entry, RegexReader& regexes) {
  const std::map<std::string, std::string> kinds = {
      {"crash", "crash"}, {"timeout", "hang"}, {"error", "setup"}};
  Matches outcome = {{"text", {.regex = regexes.read(entry, "symptom", Extent::anywhere)}}};
  std::vector<std::string>& wanted = outcome["kind"].globs;
  for (const std::string& status : entry.offers("status") ? read_one_or_many(entry, "status")
                                                          : std::vector<std::string>{"fail"}) {
    if (kinds.contains(status)) {
      wanted.push_back(kinds.at(status));
    } else if (status == "fail") {
      const auto first = kind_names().begin();
      wanted.insert(wanted.end(), first, first + static_cast<int>(ProblemKind::setup));
    } else {
      throw entry.error("status",
                        fmt::format("\"{}\" is not fail, crash, timeout or error", status));
    }
  }
  return outcome;
}

Matches outcome_of_problem(JsonFields& fields, RegexReader& regexes) {
  Matches outcome = {{"kind", {read_one_or_many(fields, "kind")}}};
  require_among(outcome["kind"].globs, kind_names(), fields, "kind");
  for (const char* key : {"call", "subject", "symptom", "expected", "observed"}) {
    if (fields.offers(key)) outcome[key].regex = regexes.read(fields, key, Extent::whole);
  }
  if (fields.offers("text")) outcome["text"].regex = regexes.read(fields, "text", Extent::anywhere);
  if (fields.offers("arguments")) {
    JsonFields arguments = fields.object("arguments");
    for (const auto& item : fields.field("arguments").items())
      outcome[item.key()].regex = regexes.read(arguments, item.key().c_str(), Extent::whole);
  }
  fields.reject_unread();
  return outcome;
}

// `avoid` dropped these calls in other cases, whatever they would have done. They are now held
// for witnesses, which may end their job in any way.
harness::TrialPattern pattern_of_avoid(JsonFields avoid, std::vector<Matches> outcomes) {
  outcomes.push_back({{"kind", {{"crash", "hang"}}}});
  harness::TrialPattern pattern = {.cases = {"*"},
                                   .functions = split_at('|', read_text(avoid, "call")),
                                   .outcomes = std::move(outcomes),
                                   .ends_job = true};
  harness::Arguments arguments;
  avoid.optional("arguments", arguments);
  avoid.reject_unread();
  for (const auto& [name, globs] : arguments) pattern.arguments[name] = {split_at('|', globs)};
  return pattern;
}

}  // namespace

Issue migrate_entry(JsonFields& entry, RegexReader& regexes) {
  Issue issue = read_common_keys(entry);
  issue.releases = old_releases(entry);
  harness::TrialPattern own = {.cases = read_one_or_many(entry, "case")};
  if (entry.offers("problems")) {
    refuse_beside(entry, "problems", {"symptom", "status"});
    for (JsonFields& fields : entry.objects("problems"))
      own.outcomes.push_back(outcome_of_problem(fields, regexes));
    if (own.outcomes.empty()) throw entry.error("problems", "this must not be empty");
  } else {
    own.outcomes = {outcome_of_symptom(entry, regexes)};
  }
  own.ends_job = may_end_job(own.outcomes);
  issue.expected.trials = {own};
  if (entry.offers("avoid"))
    issue.expected.trials.push_back(pattern_of_avoid(entry.object("avoid"), own.outcomes));
  entry.reject_unread();
  return issue;
}

}  // namespace commtest::known
