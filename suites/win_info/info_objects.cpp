// Info objects by themselves. Unlike hints, nothing put in one may be ignored.
#include "core/mpi/checks.hpp"
#include "core/mpi/fortran_handles.hpp"
#include "core/mpi/optional.hpp"
#include "core/support/text.hpp"
#include "suites/win_info/hints.hpp"
#include "suites/win_info/topics.hpp"

namespace commtest::suites::win_info {
namespace {

using harness::Context;

// Keys and values that a careless comparison or parser would confuse.
Entries awkward_entries() {
  return {{"key", "value"},     {"Key", "Value"},    {"key2", "same_op"}, {"ke", "same_op_no_op"},
          {"k", "x"},           {"list", "waw,rar"}, {"a=b", "c=d;e"},    {"two words", "a b"},
          {"no_locks", "TRUE"}, {"number", "007"}};
}

void expect_info(Context& t, const std::string& subject, MPI_Info info, const Entries& expected) {
  expect_entries(t, subject, entries_of(t, info), expected);
}

void life_cycle(Context& t) {
  // The second one likely reuses the first one's storage.
  for (int round = 0; round < 2; ++round) {
    mpi::Info info;
    if (!CHECK_MPI(t, MPI_Info_create(info.address()))) return;
    expect_info(t, "a new info object", info, {});
    CHECK_MPI(t, MPI_Info_set(info, "key", "value"));
    t.check(!kHasFortranHandles || MPI_Info_f2c(MPI_Info_c2f(info)) == info.get(),
            "MPI_Info_f2c(MPI_Info_c2f(info))", {ProblemKind::wrong_handle, "is another handle"});
    MPI_Info handle = info.release();
    CHECK_MPI(t, MPI_Info_free(&handle));
    t.check(
        handle == MPI_INFO_NULL, "MPI_Info_free",
        {ProblemKind::wrong_handle, "did not set the handle to MPI_INFO_NULL", "MPI_INFO_NULL"});
  }
}

void set_and_get(Context& t) {
  const Entries entries = awkward_entries();
  const mpi::Info info = make_info(t, {});
  for (const auto& entry : entries) {
    std::string key = entry.first;
    std::string value = entry.second;
    CHECK_MPI(t, MPI_Info_set(info, key.c_str(), value.c_str()));
    key.front() = value.front() = '#';  // the library must have taken copies
  }
  expect_info(t, "an info object after MPI_Info_set", info, entries);
  for (const auto& [key, value] : entries) {
    const auto scope = t.scope("key " + key, {{"key", key}});
    int length = -1;
    int flag = 0;
    CHECK_MPI(t, MPI_Info_get_valuelen(info, key.c_str(), &length, &flag));
    t.equal("the flag of MPI_Info_get_valuelen", flag != 0, true);
    t.equal("the length from MPI_Info_get_valuelen", length, static_cast<int>(value.size()));
  }
}

// Only a value that is too long is an error.
void empty_value(Context& t) {
  const mpi::Info info = make_info(t, {{"full", "value"}});
  for (const char* key : {"new", "full"}) {
    if (CHECK_MPI(t, MPI_Info_set(info, key, "")))
      t.equal("an empty value", show_value(value_of(t, info, key)), show_value(""));
  }
}

void missing_key(Context& t) {
  const mpi::Info info = make_info(t, {{"present", "value"}});
  for (const char* key : {"absent", "pres", "present2", "PRESENT"}) {
    const auto scope = t.scope(fmt::format("key {}", key), {{"key", key}});
    std::string value = "untouched";
    int flag = 1;
    CHECK_MPI(t, MPI_Info_get(info, key, 8, value.data(), &flag));
    t.equal("the flag of MPI_Info_get for a missing key", flag, 0);
    t.equal("the buffer of MPI_Info_get for a missing key", value, "untouched");
    int length = 123;
    flag = 1;
    CHECK_MPI(t, MPI_Info_get_valuelen(info, key, &length, &flag));
    t.equal("the flag of MPI_Info_get_valuelen for a missing key", flag, 0);
    t.equal("the length of MPI_Info_get_valuelen for a missing key", length, 123);
  }
}

void overwrite(Context& t) {
  Entries entries = awkward_entries();
  const mpi::Info info = make_info(t, entries);
  for (const char* value : {"a value longer than the first", "v", "v", "value"}) {
    CHECK_MPI(t, MPI_Info_set(info, "key", value));
    entries["key"] = value;
    expect_info(t, "an info object after setting a key again", info, entries);
  }
}

void deletion(Context& t) {
  Entries entries = awkward_entries();
  const mpi::Info info = make_info(t, entries);
  while (!entries.empty()) {
    const std::string key = std::next(entries.begin(), std::ssize(entries) / 2)->first;
    const auto scope = t.scope("key " + key, {{"key", key}});
    CHECK_MPI(t, MPI_Info_delete(info, key.c_str()));
    entries.erase(key);
    t.equal("MPI_Info_get after MPI_Info_delete", show_value(value_of(t, info, key)),
            show_value({}));
    CHECK_MPI_CLASS(t, MPI_Info_delete(info, key.c_str()), MPI_ERR_INFO_NOKEY);
    expect_info(t, "an info object after MPI_Info_delete", info, entries);
  }
  CHECK_MPI(t, MPI_Info_set(info, "key", "again"));
  expect_info(t, "an emptied info object after MPI_Info_set", info, {{"key", "again"}});
}

Entries numbered_entries() {
  Entries entries;
  for (int i = 0; i < 130; ++i) entries[fmt::format("key{}", i)] = std::to_string(i * i);
  return entries;
}

void enumeration(Context& t) {
  const Entries entries = numbered_entries();
  const mpi::Info info = make_info(t, entries);
  const auto order = keys_of(t, info);
  expect_info(t, "an info object with many keys", info, entries);
  t.check(keys_of(t, info) == order, "MPI_Info_get_nthkey",
          {ProblemKind::wrong_order, "numbers the keys of an unchanged info object differently"});
}

void duplication(Context& t) {
  for (Entries entries : {Entries{}, awkward_entries(), numbered_entries()}) {
    mpi::Info original = make_info(t, entries);
    // Last, so that the order of the keys is not the alphabet's.
    CHECK_MPI(t, MPI_Info_set(original, "A", "late"));
    if (entries.empty()) {
      CHECK_MPI(t, MPI_Info_delete(original, "A"));
    } else {
      entries["A"] = "late";
    }
    mpi::Info copy;
    if (!CHECK_MPI(t, MPI_Info_dup(original, copy.address()))) continue;
    if (!t.check(copy.get() != original.get(), "MPI_Info_dup",
                 {ProblemKind::wrong_handle, "gave the original's handle"})) {
      copy.release();
      continue;
    }
    t.check(keys_of(t, copy) == keys_of(t, original), "MPI_Info_dup",
            {ProblemKind::wrong_order, "did not keep the keys and their order"});
    CHECK_MPI(t, MPI_Info_set(copy, "only_in_copy", "1"));
    expect_info(t, "an info object after a change to its duplicate", original, entries);
    CHECK_MPI(t, MPI_Info_set(original, "key", "changed"));
    original.reset();
    entries["only_in_copy"] = "1";
    expect_info(t, "the duplicate of an info object", copy, entries);
  }
}

// Only the last of a chain is read, since reading a key can change how a library copies it.
void copies_of_copies(Context& t) {
  for (int generations = 1; generations <= 3; ++generations) {
    const auto scope = t.with("generations", generations);
    mpi::Info info = make_info(t, awkward_entries());
    for (int generation = 0; generation < generations; ++generation) {
      mpi::Info copy;
      if (!CHECK_MPI(t, MPI_Info_dup(info, copy.address()))) return;
      info = std::move(copy);
    }
    const Entries found = entries_of(t, info);
    t.check(found == awkward_entries(), "MPI_Info_dup",
            harness::shown_by(ProblemKind::missing, "loses or changes keys in a copy of a copy", "",
                              counted(std::ssize(awkward_entries()), "key"),
                              counted(std::ssize(found), "key")));
  }
}

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kGuarded = 16;

// As much of kDigits as fits in `room` bytes with a terminator, and nothing written past them.
void expect_prefix(Context& t, const char* call, const std::string& buffer, std::size_t room) {
  const std::string expected(kDigits.substr(0, room - 1));
  t.equal(fmt::format("the value from {}", call), buffer.substr(0, buffer.find('\0')), expected);
  t.check(buffer.find_first_not_of('?', room) == std::string::npos, call,
          {ProblemKind::stray_write, "wrote past the end of the buffer"});
}

void truncation(Context& t) {
  const mpi::Info info = make_info(t, {{"key", std::string(kDigits)}});
  for (const int valuelen : {1, 4, 9, 10, 11}) {
    const auto scope = t.with("valuelen", valuelen);
    std::string value(kGuarded, '?');
    int flag = 0;
    if (!CHECK_MPI(t, MPI_Info_get(info, "key", valuelen, value.data(), &flag))) continue;
    t.equal("the flag of MPI_Info_get", flag != 0, true);
    expect_prefix(t, "MPI_Info_get", value, valuelen + 1);
  }
}

void get_string(Context& t) {
  const mpi::Info info = make_info(t, {{"key", std::string(kDigits)}});
  for (const int room : {0, 1, 5, 10, 11, 12}) {
    const auto scope = t.with("buflen", room);
    std::string value(kGuarded, '?');
    int buflen = room;
    int flag = 0;
    if (!CHECK_MPI(t, MPI_Info_get_string(info, "key", &buflen, value.data(), &flag))) continue;
    t.equal("the flag of MPI_Info_get_string", flag != 0, true);
    t.equal("buflen after MPI_Info_get_string", buflen, static_cast<int>(kDigits.size()) + 1);
    if (room == 0) {
      t.equal("the buffer of MPI_Info_get_string", value, std::string(kGuarded, '?'));
    } else {
      expect_prefix(t, "MPI_Info_get_string", value, room);
    }
  }
  std::string value = "untouched";
  int buflen = 5;
  int flag = 1;
  CHECK_MPI(t, MPI_Info_get_string(info, "absent", &buflen, value.data(), &flag));
  t.equal("the flag of MPI_Info_get_string for a missing key", flag, 0);
  t.equal("the buffer of MPI_Info_get_string for a missing key", value, "untouched");
}

// Libraries disagree on whether the limits count the terminator, so the limit itself is not tried.
void limits(Context& t) {
  t.check(
      MPI_MAX_INFO_KEY >= 32 && MPI_MAX_INFO_KEY <= 256, "MPI_MAX_INFO_KEY",
      mismatch(ProblemKind::wrong_value, "32 to 255 characters", std::to_string(MPI_MAX_INFO_KEY)));
  const std::string stem(MPI_MAX_INFO_KEY - 2, 'k');
  const Entries entries = {{stem + "1", std::string(MPI_MAX_INFO_VAL - 2, 'v') + "1"},
                           {stem + "2", "short"}};
  const mpi::Info info = make_info(t, entries);
  const std::string long_key(MPI_MAX_INFO_KEY + 1, 'k');
  const std::string long_value(MPI_MAX_INFO_VAL + 1, 'v');
  CHECK_MPI_CLASS(t, MPI_Info_set(info, long_key.c_str(), "value"), MPI_ERR_INFO_KEY);
  CHECK_MPI_CLASS(t, MPI_Info_set(info, "key", long_value.c_str()), MPI_ERR_INFO_VALUE);
  expect_info(t, "an info object with the longest keys and value", info, entries);
  mpi::Info copy;
  if (CHECK_MPI(t, MPI_Info_dup(info, copy.address()))) {
    expect_info(t, "a duplicate with the longest keys and value", copy, entries);
  }
}

void environment(Context& t) {
  const Entries entries = entries_of(t, MPI_INFO_ENV);
  mpi::Info copy;
  if (CHECK_MPI(t, MPI_Info_dup(MPI_INFO_ENV, copy.address()))) {
    expect_info(t, "a duplicate of MPI_INFO_ENV", copy, entries);
  }
}

}  // namespace

harness::Cases info_object_cases() {
  const char* const source = "MPI, The Info Object";
  return {{.id = "win-info.object.life-cycle",
           .claim = "A new info object is empty, and a freed one is null.",
           .source = source,
           .run = life_cycle},
          {.id = "win-info.object.set-get",
           .claim = "Keys and values are copied in and come back exactly.",
           .source = source,
           .run = set_and_get},
          {.id = "win-info.object.empty-value",
           .claim = "A value may be empty.",
           .source = source,
           .run = empty_value},
          {.id = "win-info.object.missing-key",
           .claim = "Asking for a missing key clears the flag and changes nothing else.",
           .source = source,
           .run = missing_key},
          {.id = "win-info.object.overwrite",
           .claim = "Setting a key again replaces its value and adds no key.",
           .source = source,
           .run = overwrite},
          {.id = "win-info.object.delete",
           .claim = "Deleting removes just one key; a missing one is MPI_ERR_INFO_NOKEY.",
           .source = source,
           .run = deletion},
          {.id = "win-info.object.enumerate",
           .claim = "Each key has one number, which lasts until the object changes.",
           .source = source,
           .run = enumeration},
          {.id = "win-info.object.dup",
           .claim = "A duplicate has the same pairs in the same order, and is independent.",
           .source = source,
           .run = duplication},
          {.id = "win-info.object.generations",
           .claim = "A copy of a copy has all the pairs, and outlives both.",
           .source = source,
           .run = copies_of_copies},
          {.id = "win-info.object.truncate",
           .claim = "MPI_Info_get cuts a value to the buffer and terminates it.",
           .source = source,
           .run = truncation},
          {.id = "win-info.object.get-string",
           .claim = "MPI_Info_get_string cuts a value and tells the room it needs.",
           .source = source,
           .needs = {.symbols = {"MPI_Info_get_string"}},
           .run = get_string},
          {.id = "win-info.object.limits",
           .claim = "Keys and values within the limits are kept whole; longer ones are refused.",
           .source = source,
           .run = limits},
          {.id = "win-info.object.env",
           .claim = "MPI_INFO_ENV can be read and duplicated.",
           .source = source,
           .run = environment}};
}

}  // namespace commtest::suites::win_info
