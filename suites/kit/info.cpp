#include "suites/kit/info.hpp"

#include "core/mpi/checks.hpp"

namespace commtest::kit {
namespace {

// What a call wrote into a buffer of `limit` characters and a terminator.
std::string text_in(const std::string& buffer) { return buffer.substr(0, buffer.find('\0')); }

std::string unwritten_buffer(int limit) { return std::string(limit + 1, '?'); }

}  // namespace

mpi::Info make_info(harness::Context& t, const Entries& entries) {
  mpi::Info info;
  SETUP_MPI(t, MPI_Info_create(info.address()));
  for (const auto& [key, value] : entries) {
    CHECK_MPI(t, MPI_Info_set(info, key.c_str(), value.c_str()));
  }
  return info;
}

std::optional<std::string> value_of(harness::Context& t, MPI_Info info, const std::string& key) {
  std::string value = unwritten_buffer(MPI_MAX_INFO_VAL);
  int flag = 0;
  CHECK_MPI(t, MPI_Info_get(info, key.c_str(), MPI_MAX_INFO_VAL, value.data(), &flag));
  return flag != 0 ? std::optional(text_in(value)) : std::nullopt;
}

std::vector<std::string> keys_of(harness::Context& t, MPI_Info info) {
  int count = 0;
  CHECK_MPI(t, MPI_Info_get_nkeys(info, &count));
  std::vector<std::string> keys;
  for (int n = 0; n < count; ++n) {
    std::string key = unwritten_buffer(MPI_MAX_INFO_KEY);
    if (!CHECK_MPI(t, MPI_Info_get_nthkey(info, n, key.data()))) break;
    keys.push_back(text_in(key));
  }
  return keys;
}

Entries entries_of(harness::Context& t, MPI_Info info) {
  Entries entries;
  for (const auto& key : keys_of(t, info)) {
    const auto value = value_of(t, info, key);
    if (!value) {
      t.fail("MPI_Info_get",
             {.kind = ProblemKind::missing,
              .text = "does not find a key that MPI_Info_get_nthkey lists",
              .example = key},
             {"MPI_Info_get", {{"key", key}}});
    } else if (!entries.emplace(key, *value).second) {
      t.fail("MPI_Info_get_nthkey",
             {.kind = ProblemKind::unexpected,
              .text = "lists a key twice",
              .observed = key,
              .example = key},
             {"MPI_Info_get_nthkey"});
    }
  }
  return entries;
}

void expect_entries(harness::Context& t, const std::string& subject, const Entries& observed,
                    const Entries& expected) {
  Entries both = expected;
  both.insert(observed.begin(), observed.end());
  for (const auto& [key, unused] : both) {
    const auto wanted = lookup(expected, key);
    const auto found = lookup(observed, key);
    if (found == wanted) {
      t.passed();
      continue;
    }
    const auto [kind, text] = !found    ? std::pair(ProblemKind::missing, "lacks a key")
                              : !wanted ? std::pair(ProblemKind::unexpected, "has a key too many")
                                        : std::pair(ProblemKind::wrong_value, "has a wrong value");
    const auto cut = [](const std::string& whole) { return fmt::format("{:.60}", whole); };
    t.fail(subject, shown_by(kind, text, cut(key), cut(show_value(wanted)), cut(show_value(found))),
           {"MPI_Info_get", {{"key", key}}});
  }
}

std::optional<std::string> lookup(const Entries& entries, const std::string& key) {
  const auto found = entries.find(key);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

std::string show_value(const std::optional<std::string>& value) {
  return value ? harness::show(*value) : "no such key";
}

}  // namespace commtest::kit
