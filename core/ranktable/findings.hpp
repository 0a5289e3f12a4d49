#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/ranktable/model.hpp"
#include "core/report/model.hpp"

namespace commtest::ranktable {

using report::Severity;

// One way for a table to be wrong. The mend names no single entry, so that repeats can share it.
struct Rule {
  Severity severity;
  std::string_view kind;
  std::string mend;
};

// Collects what is wrong with a table. Breaches of one rule at one key become one finding.
class Findings {
 public:
  // `key` is a key of the entry, present or not; empty for the entry itself.
  void add(const Rule& rule, const Entry& entry, std::string_view key, std::string_view cause);

  // For what precedes any entry: the text at a byte offset, or the file as a whole.
  void add_at(const Rule& rule, std::string_view text, std::size_t offset, std::string_view cause);
  void add_for_file(const Rule& rule, std::string_view cause);

  // The gravest first, then in the order found.
  std::vector<report::Finding> list() const;

 private:
  struct Group {
    Rule rule;
    std::size_t count = 0;
    std::vector<std::string> lines;
    Json places = Json::array();
  };

  Group& count(const Rule& rule, std::string_view key);

  std::vector<Group> groups_;
  std::map<std::tuple<Severity, std::string_view, std::string, std::string>, std::size_t> index_;
};

// A value in one short line of ASCII.
std::string excerpt(const Json& value);

// One step of a JSON pointer, with its slash.
std::string pointer_step(std::string_view key);

}  // namespace commtest::ranktable
