#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/kit/type_map.hpp"

// Ways for a sender and a receiver to describe the same data.
namespace commtest::kit {

struct Description {
  const Model* type;
  std::int64_t count;
};

struct Form {
  const char* recipe;
  int per_unit = 1;             // its elements in a unit of the typing
  const char* whole = nullptr;  // the recipe of one element for {} units, if the form has one

  // `is_alone` says that the datatype describes no other number of units in this call.
  Description describe(std::int64_t units, bool is_alone) const;
  std::string text() const;
};

struct Typing {
  std::string name;
  int unit;  // bytes of data
  Form send;
  Form receive;
};

const std::vector<Typing>& typings();
const Typing& typing_named(std::string_view name);  // throws std::invalid_argument

using Typings = std::vector<const Typing*>;
Typings all_typings();
Typings cheap_typings();  // with long runs, so that megabytes of them take little time
Typings empty_typings();  // which have no data, whatever the count
Typings typings_named(std::initializer_list<const char*> names);

// As int64_t, so that sizes past 2^31 can be written with them.
constexpr std::int64_t operator""_KiB(unsigned long long count) {
  return static_cast<std::int64_t>(count) << 10;
}
constexpr std::int64_t operator""_MiB(unsigned long long count) {
  return static_cast<std::int64_t>(count) << 20;
}

// So many units, and as many more as fit into `bytes`.
struct Amount {
  std::int64_t units = 0;
  std::int64_t bytes = 0;

  std::int64_t in(const Typing& typing) const { return units + bytes / typing.unit; }
};
using Amounts = std::vector<Amount>;

}  // namespace commtest::kit
