#include "core/harness/record.hpp"

#include <algorithm>

#include "core/support/json_file.hpp"
#include "core/support/json_struct.hpp"

namespace commtest::harness {

COMMTEST_JSON_STRUCT(Outcome::Uniform, call, ranks_by_value)
COMMTEST_JSON_STRUCT(Outcome, ranks, checks, problems, unsupported, skipped, notes, uniform, trials,
                     blocked_by, held)
COMMTEST_JSON_STRUCT(Host, name, launcher_name, ranks)
COMMTEST_JSON_STRUCT(JobFacts, library, missing_layers, variables, pml, machine, settings)
COMMTEST_JSON_STRUCT(Record, outcome, hosts, facts, seconds)

void JobFacts::merge(const JobFacts& other) {
  const auto add = [](Views& ours, const Views& theirs) {
    for (const auto& [value, ranks] : theirs)
      ours[ours.size() < kMaxViews || ours.contains(value) ? value : kFurtherValues].add(ranks);
  };
  add(library, other.library);
  add(missing_layers, other.missing_layers);
  for (const auto& [name, views] : other.variables) add(variables[name], views);
}

std::vector<std::string> hosts_of(const RankSet& ranks, const std::vector<Host>& hosts) {
  std::vector<std::string> names;
  for (const Host& host : hosts) {
    if (host.ranks.without(ranks) != host.ranks) names.push_back(host.name);
  }
  return names;
}

JobSize size_of(const std::vector<Host>& hosts) {
  JobSize size{.hosts = static_cast<int>(hosts.size())};
  for (const Host& host : hosts) size.ranks += host.ranks.size();
  return size;
}

void fold_hello(Record& into, const Record& from) {
  if (into.facts && from.facts) into.facts->merge(*from.facts);
  for (const auto& host : from.hosts) {
    const auto same = std::ranges::find(into.hosts, host.name, &Host::name);
    if (same == into.hosts.end()) {
      into.hosts.push_back(host);
    } else {
      same->ranks.add(host.ranks);
    }
  }
}

std::string encode_body(const Record& record) {
  return is_plain(record.kind) ? record.text : dump_json(record);
}

void decode_body(std::string_view body, Record& record) {
  if (is_plain(record.kind)) {
    record.text = body;
  } else {
    parse_json(body, "the journal").get_to(record);
  }
}

}  // namespace commtest::harness
