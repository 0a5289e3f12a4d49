#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/accept/model.hpp"
#include "core/harness/settings.hpp"
#include "core/harness/variant.hpp"

namespace commtest::accept {

using Group = std::vector<int>;  // of hosts, by their index in a Roster
using Slots = std::vector<harness::HostSlots>;

// The listed hosts: what each calls itself, and which of them are still being tested.
class Roster {
 public:
  explicit Roster(const Slots& listed);

  // `answered` are the hosts of a job on present(), in the order of their ranks.
  void learn(const std::vector<HostProfile>& answered);

  // By either of its names, in any case.
  std::optional<int> find(const std::string& name) const;
  // Until the host has answered, it has only the listed name and ranks.
  const HostProfile& profile(int host) const { return members_[host].profile; }
  std::vector<HostProfile> profiles() const;

  Group present() const;
  bool is_whole() const { return present().size() == members_.size(); }
  void set_aside(int host) { members_[host].is_present = false; }
  Slots slots_of(const Group& group) const;

  // A table of the whole list, cut down to what gives the pods of present().
  harness::TableLayout pods_among(const harness::TableLayout& table) const;

 private:
  struct Member {
    harness::HostSlots slots;
    HostProfile profile;
    int first_rank = 0;
    bool is_present = true;
  };

  std::vector<Member> members_;
  std::map<std::string, int> by_name_;  // in lower case
};

}  // namespace commtest::accept
