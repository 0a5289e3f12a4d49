#include "suites/topology/suite.hpp"

#include <mpi.h>

#include <numeric>

#include "core/mpi/checks.hpp"
#include "core/support/json_file.hpp"
#include "suites/topology/job.hpp"

namespace commtest::suites::topology {
namespace {

const harness::TableLayout& table_or_skip(harness::Context& t) {
  if (!t.settings().table) t.skip("give a rank table with --ranktable");
  return *t.settings().table;
}

void rank_count(harness::Context& t) {
  const int expected = table_or_skip(t).rank_count();
  t.equal("the size of MPI_COMM_WORLD", t.size(), expected);
}

void survey(harness::Context& t) {
  const auto hosts = hosts_of_job(t);
  t.same_everywhere("the number of hosts", std::to_string(hosts.size()));
  if (t.rank() == 0) t.publish(hosts);
}

}  // namespace

const harness::TableLayout& table_of_job(harness::Context& t) {
  const harness::TableLayout& table = table_or_skip(t);
  if (table.rank_count() != t.size()) {
    t.skip(fmt::format("run with -n {}, as the rank table says", table.rank_count()));
  }
  return table;
}

std::vector<ranktable::HostIdentity> hosts_of_job(harness::Context& t) {
  const std::string mine = dump_json(ranktable::this_host());
  const int length = static_cast<int>(mine.size());
  std::vector<int> lengths(t.size());
  SETUP_MPI(t, MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD));
  std::vector<int> starts(t.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(starts.back() + lengths.back(), ' ');
  SETUP_MPI(t, MPI_Allgatherv(mine.data(), length, MPI_CHAR, all.data(), lengths.data(),
                              starts.data(), MPI_CHAR, MPI_COMM_WORLD));
  std::vector<ranktable::HostIdentity> by_rank;
  by_rank.reserve(t.size());
  for (int rank = 0; rank < t.size(); ++rank) {
    by_rank.push_back(parse_json(all.substr(starts[rank], lengths[rank]), "a gathered host"));
  }
  return ranktable::distinct_hosts(by_rank);
}

harness::Cases cases(const harness::Settings& /*settings*/) {
  harness::Cases all = {{.id = "topology.table.rank_count",
                         .claim = "The job has as many ranks as the table.",
                         .source = "HCCL user guide, rank table configuration",
                         .run = rank_count}};
  append(all, placement_cases());
  append(all, communicator_cases());
  return all;
}

harness::Case survey_case() {
  return {.id = "ranktable.generate.survey",
          .claim = "Every rank learns the same hosts.",
          .source = "MPI standard, Gather-to-all",
          .run = survey};
}

}  // namespace commtest::suites::topology
