#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/harness/record.hpp"

namespace commtest::launch {

// In a job that starts without MPI, every rank writes the records that are otherwise rank 0's.
// This makes an ordinary journal of them: one hello comes first, and the job goes on to its end
// only when every rank has.
class LoneRanks {
 public:
  // The records that are now due.
  std::vector<harness::Record> take(const harness::Record& record);

  // Those that still wait for the hello of a rank, when the job is over. The silent ranks count as
  // being on the first host.
  std::vector<harness::Record> rest();

 private:
  std::optional<harness::Record> hello_;
  harness::Record end_ = {.kind = harness::Record::Kind::end, .rank = 0, .step = 0};
  RankSet everyone_;
  RankSet heard_;
  bool has_begun_ = false;
  std::vector<harness::Record> waiting_;
  std::map<harness::Record::Kind, RankSet> at_end_;
};

}  // namespace commtest::launch
