#include "core/algorithms/objection.hpp"

namespace commtest::algorithms {

std::string objection_to(const Algorithm& algorithm, const Algorithms& all,
                         const known::Issues& records, const std::set<std::string>& failed) {
  std::vector<std::string> forced;
  for (const Algorithm& other : all) {
    if (!other.is_forced_with(algorithm)) continue;
    if (failed.contains(other.name())) return other.name() + " failed in this run";
    forced.push_back(other.name());
  }
  for (const known::Issue& record : records) {
    if (record.standing != known::Standing::fixed && !record.algorithms.empty() &&
        record.shows_under(forced))
      return "it has the defect " + record.defect.id;
  }
  return "";
}

}  // namespace commtest::algorithms
