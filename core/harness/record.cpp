#include "core/harness/record.hpp"

#include "core/support/json_file.hpp"

namespace commtest::harness {
namespace {

Json encode(const RankSet& ranks) {
  Json ends = Json::array();
  for (const auto& [first, last] : ranks.ranges()) {
    ends.push_back(first);
    ends.push_back(last);
  }
  return ends;
}

RankSet decode_ranks(const Json& ends) {
  RankSet ranks;
  for (std::size_t i = 0; i < ends.size(); i += 2) ranks.add_range(ends.at(i), ends.at(i + 1));
  return ranks;
}

}  // namespace

std::string encode_body(const Record& record) {
  if (is_plain(record.kind)) return record.text;
  const Outcome& outcome = record.outcome;
  Json json;
  json["ranks"] = encode(outcome.ranks);
  json["checks"] = outcome.checks;
  json["seconds"] = record.seconds;
  if (!outcome.unsupported.empty()) json["unsupported"] = outcome.unsupported;
  if (!outcome.skipped.empty()) json["skipped"] = outcome.skipped;
  if (!outcome.notes.empty()) json["notes"] = outcome.notes;
  for (const auto& problem : outcome.problems) {
    json["problems"].push_back(
        Json::array({static_cast<int>(problem.gravity), problem.subject, problem.symptom,
                     problem.example, encode(problem.ranks), problem.count}));
  }
  for (const auto& [subject, values] : outcome.uniform) {
    for (const auto& [value, ranks] : values) {
      json["uniform"].push_back(Json::array({subject, value, encode(ranks)}));
    }
  }
  for (const auto& host : record.hosts) {
    json["hosts"].push_back(Json::array({host.name, host.launcher_name, encode(host.ranks)}));
  }
  return dump_json(json);
}

void decode_body(std::string_view body, Record& record) {
  if (is_plain(record.kind)) {
    record.text = body;
    return;
  }
  const Json json = parse_json(body, "the journal");
  Outcome& outcome = record.outcome;
  outcome.ranks = decode_ranks(json.at("ranks"));
  json.at("checks").get_to(outcome.checks);
  json.at("seconds").get_to(record.seconds);
  outcome.unsupported = json.value("unsupported", "");
  outcome.skipped = json.value("skipped", "");
  if (json.contains("notes")) json.at("notes").get_to(outcome.notes);
  for (const Json& row : json.value("problems", Json::array())) {
    outcome.problems.push_back({static_cast<Gravity>(row.at(0).get<int>()), row.at(1), row.at(2),
                                row.at(3), decode_ranks(row.at(4)), row.at(5)});
  }
  for (const Json& row : json.value("uniform", Json::array())) {
    outcome.uniform[row.at(0)][row.at(1)] = decode_ranks(row.at(2));
  }
  for (const Json& row : json.value("hosts", Json::array())) {
    record.hosts.push_back({row.at(0), row.at(1), decode_ranks(row.at(2))});
  }
}

}  // namespace commtest::harness
