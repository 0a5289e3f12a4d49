#pragma once

#include <string>
#include <vector>

#include "cmd/session.hpp"
#include "core/launch/verdict.hpp"
#include "core/launch/work.hpp"
#include "core/support/json_file.hpp"

namespace commtest::cmd {

// Keeps what Driver::try_on() learns, by group of hosts. None of it goes into the report.
class GroupRecorder : public launch::ResultObserver {
 public:
  GroupRecorder(const launch::Work& work, std::vector<GroupResult>& by_group)
      : work_(work), by_group_(by_group) {}

  void published(const launch::Slot& slot, const std::string& json) override {
    Json data = Json::parse(json, nullptr, false);
    if (!data.is_discarded())
      by_group_[slot.round].published.push_back({id_of(slot), 0, std::move(data)});
  }

  void finished(const launch::Slot& slot, const launch::CaseRun& run,
                const std::vector<harness::Host>& hosts) override {
    GroupResult& result = by_group_[slot.round];
    result.results.push_back(launch::judge(id_of(slot), run, hosts, work_.issues));
    if (run.trouble && result.trouble.empty()) result.trouble = run.trouble->text();
  }

 private:
  const std::string& id_of(const launch::Slot& slot) const { return work_.cases[slot.index].id; }

  const launch::Work& work_;
  std::vector<GroupResult>& by_group_;
};

}  // namespace commtest::cmd
