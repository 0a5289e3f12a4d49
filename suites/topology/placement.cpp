#include <mpi.h>

#include "core/mpi/checks.hpp"
#include "core/ranktable/comparison.hpp"
#include "suites/topology/job.hpp"

namespace commtest::suites::topology {
namespace {

using ranktable::Comparison;
using Result = ranktable::Judgement::Result;
using Question = ranktable::Judgement (Comparison::*)(int) const;

// Each rank answers for itself, so that a failure names the ranks that are out of place.
// `if_no_claim` is the reason to skip when the table says nothing on this about any server.
void ask(harness::Context& t, Question question, const char* if_no_claim) {
  const harness::TableLayout& table = table_of_job(t);
  const Comparison job(table, hosts_of_job(t));
  const ranktable::Judgement mine = (job.*question)(t.rank());

  int claimed = mine.result != Result::no_claim ? 1 : 0;
  SETUP_MPI(t, MPI_Allreduce(MPI_IN_PLACE, &claimed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD));
  if (claimed == 0) t.skip(if_no_claim);

  t.entering("");  // the verdict is about no MPI call
  const std::string subject =
      fmt::format(R"(the ranks of server "{}")", job.server_of(t.rank()).id);
  if (mine.result == Result::holds) t.passed();
  if (mine.result == Result::doubtful) t.warn(subject, {ProblemKind::wrong_layout, mine.symptom});
  if (mine.result == Result::wrong) t.fail(subject, {ProblemKind::wrong_layout, mine.symptom});
}

}  // namespace

harness::Cases placement_cases() {
  const char* const source = "HCCL user guide, rank table configuration";
  return {
      {.id = "topology.placement.same_host",
       .claim = "The ranks of one server run on one host.",
       .source = source,
       .run = [](harness::Context& t) { ask(t, &Comparison::is_with_its_server, ""); }},
      {.id = "topology.placement.separate_hosts",
       .claim = "The ranks of different servers run on different hosts.",
       .source = source,
       .run = [](harness::Context& t) { ask(t, &Comparison::is_apart_from_other_servers, ""); }},
      {.id = "topology.placement.server_id",
       .claim = "A server id that is a host's name or address is that of its ranks.",
       .source = source,
       .run =
           [](harness::Context& t) {
             ask(t, &Comparison::server_id_names_its_host,
                 "the server ids are free text; write host names or addresses to have them "
                 "checked");
           }},
      {.id = "topology.placement.host_ip",
       .claim = "A server's host_ip is an address of the host that runs its ranks.",
       .source = source,
       .run =
           [](harness::Context& t) {
             ask(t, &Comparison::host_ip_is_on_its_host,
                 "give the servers a host_ip in the rank table to have it checked");
           }},
  };
}

}  // namespace commtest::suites::topology
