#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/ranktable/chip.hpp"
#include "core/ranktable/fields.hpp"
#include "core/ranktable/model.hpp"

// A reader fills the model from one layout and applies the rules that only this layout has.
namespace commtest::ranktable {

struct Source {
  Entry root;
  Layout layout;
  std::optional<Chip> chip;
  Fields fields;
};

Table read_server_list(const Source& source);  // 1.0 and 1.2
Table read_node_list(const Source& source);    // 1.1
Table read_group_list(const Source& source);   // cloud and lab
Table read_rank_list(const Source& source);    // 2.0

// Gives the servers of a 1.2 table their pods.
void read_pods(const Source& source, Table& table);

// Reports values that an earlier entry has.
class Unique {
 public:
  Unique(Findings& findings, Rule rule) : findings_(&findings), rule_(std::move(rule)) {}

  void add(const std::string& value, const Entry& entry, std::string_view key) {
    const auto [first, is_new] = first_.try_emplace(value, entry.pointer);
    if (!is_new) findings_->add(rule_, entry, key, "is also that of " + first->second);
  }

 private:
  Findings* findings_;
  Rule rule_;
  std::unordered_map<std::string, std::string> first_;
};

}  // namespace commtest::ranktable
