#include "core/launch/lone_ranks.hpp"

#include <utility>

namespace commtest::launch {

using harness::Record;

std::vector<Record> LoneRanks::take(const Record& record) {
  if (record.kind == Record::Kind::hello && !has_begun_) {
    if (hello_) {
      harness::fold_hello(*hello_, record);
    } else {
      hello_ = record;
      everyone_ = record.outcome.ranks;
    }
    // Only rank 0 has these.
    if (record.rank == 0 && record.facts && hello_->facts) {
      hello_->facts->machine = record.facts->machine;
      hello_->facts->settings = record.facts->settings;
    }
    heard_.add(record.rank);
    return heard_ == everyone_ ? rest() : std::vector<Record>();
  }
  if (record.kind == Record::Kind::end) {
    // One end, and only of all ranks: the driver runs a case again whose end never came.
    if (at_end_[record.kind].contains(record.rank)) return {};
    end_.outcome.merge(record.outcome);
    end_.seconds = std::max(end_.seconds, record.seconds);
  }
  if (record.kind == Record::Kind::end || record.kind == Record::Kind::bye ||
      (record.kind == Record::Kind::start && record.step > 0)) {
    at_end_[record.kind].add(record.rank);
    if (at_end_[record.kind] != everyone_) return {};
  }
  waiting_.push_back(record.kind == Record::Kind::end ? end_ : record);
  return has_begun_ ? std::exchange(waiting_, {}) : std::vector<Record>();
}

std::vector<Record> LoneRanks::rest() {
  if (hello_ && !hello_->hosts.empty() && !std::exchange(has_begun_, true)) {
    hello_->hosts.front().ranks.add(everyone_.without(heard_));
    waiting_.insert(waiting_.begin(), *hello_);
  }
  return std::exchange(waiting_, {});
}

}  // namespace commtest::launch
