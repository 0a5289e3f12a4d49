#include "suites/bench/timing_group.hpp"

#include <sched.h>

#include <array>

namespace commtest::suites::bench {

TimingGroup::TimingGroup(MPI_Comm comm) : comm_(comm) {
  PMPI_Comm_rank(comm, &rank_);
  PMPI_Comm_size(comm, &size_);
  PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, host_.address());
  int neighbours = 0;
  PMPI_Comm_size(host_, &neighbours);
  cpu_set_t cores{};
  const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  PMPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, host_);
  oversubscribed_ = any(known && neighbours > CPU_COUNT(&cores));
  shares_a_host_ = any(neighbours > 1);
}

double TimingGroup::largest(double value) const {
  PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm_);
  return value;
}

double TimingGroup::mean(double value) const {
  PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm_);
  return value / size_;
}

int TimingGroup::leaders(int value) const {
  PMPI_Bcast(&value, 1, MPI_INT, 0, comm_);
  return value;
}

void TimingGroup::append_largest(std::span<const double> values, std::vector<double>& all) const {
  const std::size_t first = all.size();
  if (leads()) all.resize(first + values.size());
  PMPI_Reduce(values.data(), leads() ? all.data() + first : nullptr,
              static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX, 0, comm_);
}

report::SlowestRank TimingGroup::slowest(double own_median_ns) const {
  struct {
    double median_ns;
    int rank;
  } worst = {own_median_ns, rank_};
  PMPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_DOUBLE_INT, MPI_MAXLOC, comm_);
  std::array<char, MPI_MAX_PROCESSOR_NAME> host{};
  int length = 0;
  PMPI_Get_processor_name(host.data(), &length);
  PMPI_Bcast(host.data(), MPI_MAX_PROCESSOR_NAME, MPI_CHAR, worst.rank, comm_);
  return {worst.rank, host.data(), worst.median_ns};
}

}  // namespace commtest::suites::bench
