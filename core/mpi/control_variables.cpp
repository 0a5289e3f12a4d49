#include "core/mpi/control_variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "core/support/text.hpp"

namespace commtest::mpi {
namespace {

constexpr int kNameBytes = 512;
constexpr int kDescriptionBytes = 4096;
// Open MPI copies a string whole, whatever count it has announced.
constexpr std::size_t kValueBytes = 1 << 20;
// More stack than the library takes to register its variables, or to read one.
constexpr std::size_t kStackBytes = 1 << 18;

template <class T>
std::string numbers_in(const std::vector<char>& bytes, int count) {
  std::vector<T> numbers(count);
  std::memcpy(numbers.data(), bytes.data(), count * sizeof(T));
  return fmt::format("{}", fmt::join(numbers, ","));
}

// Empty for a datatype that is not known here.
std::string value_text(const std::vector<char>& bytes, int count, MPI_Datatype type) {
  const auto is_among = [&](std::initializer_list<MPI_Datatype> types) {
    return std::ranges::count(types, type) > 0;
  };
  if (type == MPI_CHAR) return bytes.data();
  if (type == MPI_DOUBLE) return numbers_in<double>(bytes, count);
  if (type == MPI_C_BOOL) return numbers_in<std::uint8_t>(bytes, count);
  if (is_among({MPI_INT, MPI_INT32_T})) return numbers_in<std::int32_t>(bytes, count);
  if (is_among({MPI_UNSIGNED, MPI_UINT32_T})) return numbers_in<std::uint32_t>(bytes, count);
  if (is_among({MPI_LONG, MPI_COUNT, MPI_INT64_T})) return numbers_in<std::int64_t>(bytes, count);
  if (is_among({MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT64_T}))
    return numbers_in<std::uint64_t>(bytes, count);
  return "";
}

std::map<int, std::string> choices_of(MPI_T_enum enumeration) {
  if (enumeration == MPI_T_ENUM_NULL) return {};
  std::map<int, std::string> choices;
  std::array<char, kNameBytes> name{};
  int items = 0;
  int length = kNameBytes;
  PMPI_T_enum_get_info(enumeration, &items, name.data(), &length);
  for (int item = 0, value = 0; item < items; ++item) {
    length = kNameBytes;
    if (PMPI_T_enum_get_item(enumeration, item, &value, name.data(), &length) == MPI_SUCCESS)
      choices.emplace(value, name.data());
  }
  return choices;
}

// The text itself, if the enumeration has no name for it.
std::string name_in(MPI_T_enum enumeration, const std::string& text) {
  for (const auto& [value, name] : choices_of(enumeration)) {
    if (std::to_string(value) == text) return name;
  }
  return text;
}

struct VariableInfo {
  std::array<char, kNameBytes> name{};
  std::array<char, kDescriptionBytes> description{};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
};

// None unless it can be set and belongs to no object.
std::optional<VariableInfo> info_of(int index) {
  VariableInfo info;
  int length = kNameBytes;
  int description_length = kDescriptionBytes;
  int verbosity = 0;
  int binding = 0;
  int scope = 0;
  if (PMPI_T_cvar_get_info(index, info.name.data(), &length, &verbosity, &info.type,
                           &info.enumeration, info.description.data(), &description_length,
                           &binding, &scope) != MPI_SUCCESS ||
      binding != MPI_T_BIND_NO_OBJECT || scope == MPI_T_SCOPE_CONSTANT) {
    return std::nullopt;
  }
  return info;
}

// Starts the tool interface far down the stack, where no later call reaches.
[[gnu::noinline]] int count_variables() {
  std::array<char, kStackBytes> gap{};
  int total = 0;
  if (int provided = 0; PMPI_T_init_thread(MPI_THREAD_SINGLE, &provided) == MPI_SUCCESS)
    PMPI_T_cvar_get_num(&total);
  asm volatile("" : : "r"(gap.data()) : "memory");
  return total;
}

[[gnu::noinline]] void fill_unused_stack(char with) {
  std::array<char, 2 * kStackBytes> unused{};
  unused.fill(with);
  asm volatile("" : : "r"(unused.data()) : "memory");
}

// `bytes` is room to read it into.
std::optional<std::string> value_of(int index, const VariableInfo& info, std::vector<char>& bytes) {
  int count = 0;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  if (PMPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) != MPI_SUCCESS) return std::nullopt;
  bytes.front() = '\0';
  const bool is_read = PMPI_T_cvar_read(handle, bytes.data()) == MPI_SUCCESS;
  PMPI_T_cvar_handle_free(&handle);
  if (!is_read) return std::nullopt;
  return name_in(info.enumeration, value_text(bytes, count, info.type));
}

std::map<std::string, std::string> read_variables(int total, bool with_strings) {
  std::map<std::string, std::string> values;
  std::vector<char> bytes(kValueBytes);
  for (int index = 0; index < total; ++index) {
    const std::optional<VariableInfo> info = info_of(index);
    if (!info || (info->type == MPI_CHAR && !with_strings)) continue;
    if (const auto value = value_of(index, *info, bytes)) values[info->name.data()] = *value;
  }
  return values;
}

}  // namespace

// Open MPI binds some variables, such as mpi_ft_verbose, to locals of functions that have returned.
// What is read there is no setting, and shows by following the contents of the stack.
std::map<std::string, std::string> control_variables() {
  const int total = count_variables();
  fill_unused_stack(0);
  std::map<std::string, std::string> values = read_variables(total, true);
  fill_unused_stack(1);
  for (const auto& [name, again] : read_variables(total, false)) {
    if (values[name] != again) values.erase(name);
  }
  return values;
}

std::vector<harness::ControlVariable> choosing_variables() {
  std::vector<harness::ControlVariable> variables;
  std::vector<char> bytes(kValueBytes);
  for (int index = 0, total = count_variables(); index < total; ++index) {
    const std::optional<VariableInfo> info = info_of(index);
    if (!info) continue;
    const std::string name = info->name.data();
    if (matches_any(name, {"btl_tcp_if_*", "coll_*_priority", "coll_*_rules_filename"})) {
      variables.push_back({.name = name, .value = value_of(index, *info, bytes).value_or("")});
    } else if (matches_any(name, {"coll_*_algorithm", "*_priority", "*_ALGORITHM", "*COLLECTIVE*",
                                  "osc_*_no_locks", "pml_*_free_list_num", "btl_*_exclusivity",
                                  "*_NETMOD"})) {
      variables.push_back({name, info->description.data(), choices_of(info->enumeration)});
    }
  }
  return variables;
}

}  // namespace commtest::mpi
