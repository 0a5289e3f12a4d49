#include "core/harness/job_spec.hpp"

#include <tuple>

#include "core/support/json_struct.hpp"

namespace commtest::harness {
namespace {

auto members(auto& server) {
  return std::tie(server.id, server.host_address, server.pod, server.ranks, server.devices,
                  server.container_address);
}

}  // namespace

// A server is a tuple, not an object: every rank gets the spec, and a table can be large.
void to_json(Json& json, const TableLayout::Server& server) { json = members(server); }

void from_json(const Json& json, TableLayout::Server& server) {
  using Text = std::string;
  using Numbers = std::vector<int>;
  members(server) = json.get<std::tuple<Text, Text, Text, Numbers, Numbers, Text>>();
}

COMMTEST_JSON_STRUCT(TableLayout, path, servers, servers_are_hosts)
COMMTEST_JSON_STRUCT(Settings, seed, thorough, large, table, suite_options)
COMMTEST_JSON_STRUCT(TrialPlan, expected, witness_of, witness_function, forced_calls, left_out,
                     trial_seconds)

// Likewise a step, of which there are hundreds.
void to_json(Json& json, const JobSpec::Step& step) {
  json = Json::array({step.case_id, step.timeout_seconds});
  const Progress& progress = step.progress;
  if (!progress.lost.empty() || !progress.given_up.empty() || progress.is_traced)
    json.push_back(progress);
}

void from_json(const Json& json, JobSpec::Step& step) {
  json.at(0).get_to(step.case_id);
  json.at(1).get_to(step.timeout_seconds);
  if (json.size() > 2) json.at(2).get_to(step.progress);
}

COMMTEST_JSON_STRUCT(JobSpec, token, settings, steps, start_seconds, finalize_seconds, start,
                     verbose, roll_call, describes_run, carried, bytes_on_input, trials)

}  // namespace commtest::harness
