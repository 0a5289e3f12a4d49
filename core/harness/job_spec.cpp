#include "core/harness/job_spec.hpp"

#include "core/support/json_file.hpp"

namespace commtest::harness {
namespace {

// Arrays rather than objects: the spec travels on a command line, and a table can be large.
Json encode(const TableLayout& table) {
  Json servers = Json::array();
  for (const auto& server : table.servers) {
    servers.push_back(Json::array({server.id, server.host_address, server.pod, server.ranks,
                                   server.devices, server.container_address}));
  }
  return servers;
}

}  // namespace

std::string encode(const JobSpec& spec) {
  Json json;
  json["token"] = spec.token;
  json["seed"] = spec.settings.seed;
  json["thorough"] = spec.settings.thorough;
  json["options"] = spec.settings.options;
  if (spec.settings.table) {
    json["table"] = spec.settings.table->path;
    json["servers"] = encode(*spec.settings.table);
    json["servers_are_hosts"] = spec.settings.table->servers_are_hosts;
  }
  json["steps"] = Json::array();
  for (const auto& step : spec.steps) {
    json["steps"].push_back(Json::array({step.case_id, step.timeout_seconds}));
  }
  json["start"] = spec.start_seconds;
  json["finalize"] = spec.finalize_seconds;
  json["threads"] = spec.threads;
  return dump_json(json);
}

JobSpec decode_spec(std::string_view text) {
  const Json json = parse_json(text, "the worker's arguments");
  JobSpec spec;
  json.at("token").get_to(spec.token);
  json.at("seed").get_to(spec.settings.seed);
  json.at("thorough").get_to(spec.settings.thorough);
  json.at("options").get_to(spec.settings.options);
  if (json.contains("table")) {
    TableLayout& table = spec.settings.table.emplace();
    json.at("table").get_to(table.path);
    json.at("servers_are_hosts").get_to(table.servers_are_hosts);
    for (const Json& row : json.at("servers")) {
      table.servers.push_back({row.at(0), row.at(1), row.at(2), row.at(3), row.at(4), row.at(5)});
    }
  }
  for (const Json& row : json.at("steps")) spec.steps.push_back({row.at(0), row.at(1)});
  json.at("start").get_to(spec.start_seconds);
  json.at("finalize").get_to(spec.finalize_seconds);
  json.at("threads").get_to(spec.threads);
  return spec;
}

}  // namespace commtest::harness
