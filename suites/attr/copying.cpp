// What a duplicate inherits.
#include "core/mpi/checks.hpp"
#include "core/mpi/optional.hpp"
#include "suites/attr/each_shape.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

struct Attribute {
  const Key* key;
  Value value;
};
using Attributes = std::vector<Attribute>;

// Duplicates, and checks both objects. Returns the duplicate and what it holds.
std::pair<Object*, Attributes> duplicate_and_check(Probe& p, const Duplicator& way,
                                                   const Object& original, const Attributes& held) {
  CallbackRuns expected;
  for (const auto& [key, value] : held) {
    if (key->watches_copies()) expected.push_back(key->copies(original, value));
  }
  Object& copy = p.duplicate(way, original, expected);
  Attributes inherited;
  for (const auto& [key, value] : held) {
    p.expect(copy, *key, key->inherited(value));
    p.expect(original, *key, value);
    if (const auto copied = key->inherited(value)) inherited.push_back({key, *copied});
  }
  return {&copy, inherited};
}

CallbackRuns deletions(const Object& object, const Attributes& held) {
  CallbackRuns runs;
  for (const auto& [key, value] : held) runs.push_back(key->deletes(object, value));
  return runs;
}

void callback_decides(Probe& p, const Duplicator& way) {
  const Object& original = p.make();
  Attributes held;
  for (const Copy copy : {Copy::null_fn, Copy::dup_fn, Copy::decline, Copy::invert, Copy::zero}) {
    for (const Value value : {p.new_value(), Value{0}, Value{7}}) {
      held.push_back({&p.create_key(copy), value});
      p.set(original, *held.back().key, value);
    }
  }
  const Key& never_set = p.create_key();
  const auto [child, childs] = duplicate_and_check(p, way, original, held);
  p.expect(*child, never_set, std::nullopt);
  const auto [grandchild, grandchilds] = duplicate_and_check(p, way, *child, childs);
  p.free(*grandchild, deletions(*grandchild, grandchilds));
  p.free(*child, deletions(*child, childs));
  for (const auto& [key, value] : held) p.expect(original, *key, value);
}

void duplicate_is_independent(Probe& p, const Duplicator& way) {
  const Object& original = p.make();
  const Key& shared = p.create_key(Copy::dup_fn);
  const Key& removed = p.create_key();
  const Key& later = p.create_key(Copy::dup_fn);
  const Value stale = p.set(original, shared);
  const Value value = p.new_value();
  p.set(original, shared, value, {shared.deletes(original, stale)});
  const Value gone = p.set(original, removed);
  p.remove(original, removed, {removed.deletes(original, gone)});

  const Object& copy = p.duplicate(way, original, {});
  p.expect(copy, shared, value);
  p.expect(copy, removed, std::nullopt);
  const Value changed = p.new_value();
  p.set(copy, shared, changed, {shared.deletes(copy, value)});
  p.expect(original, shared, value);
  p.remove(original, shared, {shared.deletes(original, value)});
  p.expect(copy, shared, changed);
  p.set(original, later);
  p.expect(copy, later, std::nullopt);
}

void freed_keyval_is_still_copied(Probe& p, const Duplicator& way) {
  Object& original = p.make();
  Key& key = p.create_key();
  const Value value = p.set(original, key);
  p.free_key(key);
  Object& copy = p.duplicate(way, original, {key.copies(original, value)});
  p.free(copy, {key.deletes(copy, ~value)});
  p.free(original, {key.deletes(original, value)});
}

void ranks_decide_alone(Probe& p, const Duplicator& way) {
  const int rank = p.context().rank();
  const Object& original = p.make();
  Attributes held;
  for (int i = 0; i < rank % 3; ++i) {
    const Key& key = p.create_key((rank + i) % 2 == 0 ? Copy::decline : Copy::invert);
    held.push_back({&key, p.set(original, key)});
  }
  const auto [copy, inherited] = duplicate_and_check(p, way, original, held);
  p.free(*copy, deletions(*copy, inherited));
}

void many_are_copied(Probe& p, const Duplicator& way) {
  constexpr int kKeys = 70;  // past any table of 64 slots
  const Object& original = p.make();
  Attributes held;
  for (int i = 0; i < kKeys; ++i) {
    const Key& key = p.create_key();
    held.push_back({&key, p.set(original, key)});
  }
  const auto [copy, inherited] = duplicate_and_check(p, way, original, held);
  p.free(*copy, deletions(*copy, inherited));
}

template <class Start>
void copies_as_of_the_call(Probe& p, const Start& start) {
  const Object& original = p.make();
  const Key& changed = p.create_key(Copy::dup_fn, Delete::null_fn);
  const Key& removed = p.create_key(Copy::dup_fn, Delete::null_fn);
  const Key& added = p.create_key(Copy::dup_fn, Delete::null_fn);
  const Value changed_value = p.set(original, changed);
  const Value removed_value = p.set(original, removed);

  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  if (!start(native<MPI_Comm>(original.handle), &comm, &request)) return;
  p.set(original, changed);
  p.remove(original, removed, {});
  p.set(original, added);
  if (!p.judge("MPI_Wait", [&] { return MPI_Wait(&request, MPI_STATUS_IGNORE); }, {})) return;

  const Object& copy = p.adopt(erased(comm));
  p.expect(copy, changed, changed_value);
  p.expect(copy, removed, removed_value);
  p.expect(copy, added, std::nullopt);
}

void idup_copies_as_of_the_call(Probe& p) {
  copies_as_of_the_call(p, [&](MPI_Comm comm, MPI_Comm* copy, MPI_Request* request) {
    return CHECK_MPI(p.context(), MPI_Comm_idup(comm, copy, request));
  });
}

void idup_with_info_copies_as_of_the_call(Probe& p) {
  copies_as_of_the_call(p, [&](MPI_Comm comm, MPI_Comm* copy, MPI_Request* request) {
    return CHECK_MPI(p.context(), MPI_Comm_idup_with_info(comm, MPI_INFO_NULL, copy, request));
  });
}

}  // namespace

harness::Cases copying_cases() {
  harness::Cases cases;
  for (const Family* family : {&communicators(), &datatypes(), &mpi1_communicators()}) {
    for (const Duplicator& way : family->duplicators) {
      cases.push_back(
          {.id = "attr." + way.topic + ".copy",
           .claim =
               "Each copy callback runs once; its flag and value decide what the duplicate gets.",
           .source = family->source,
           .needs = needs_of(*family, way),
           .run = on_each_shape(*family, way, callback_decides)});
    }
  }
  for (const Family* family : {&communicators(), &datatypes()}) {
    for (const Duplicator& way : family->duplicators) {
      append(cases,
             {{.id = "attr." + way.topic + ".independent",
               .claim = "A duplicate gets the current values, and then goes its own way.",
               .source = family->source,
               .needs = needs_of(*family, way),
               .run = on_each_shape(*family, way, duplicate_is_independent)},
              {.id = "attr." + way.topic + ".freed-keyval",
               .claim = "An attribute whose keyval was freed is still copied and deleted.",
               .source = family->source,
               .needs = needs_of(*family, way),
               .run = on_each_shape(*family, way, freed_keyval_is_still_copied, Objects::freeable)},
              {.id = "attr." + way.topic + ".per-rank",
               .claim = "Ranks may hold different attributes and decide differently on copying.",
               .source = family->source,
               .needs = needs_of(*family, way),
               .run = on_each_shape(*family, way, ranks_decide_alone)},
              {.id = "attr." + way.topic + ".many-keys",
               .claim = "Dozens of attributes are all copied, and deleted with the duplicate.",
               .source = family->source,
               .needs = needs_of(*family, way),
               .run = on_each_shape(*family, way, many_are_copied)}});
    }
  }
  append(cases, {{.id = "attr.comm.idup-snapshot",
                  .claim = "MPI_Comm_idup copies the attributes as of the call.",
                  .source = communicators().source,
                  .run = on_each_shape(communicators(), idup_copies_as_of_the_call)},
                 {.id = "attr.comm.idup-with-info-snapshot",
                  .claim = "MPI_Comm_idup_with_info copies the attributes as of the call.",
                  .source = communicators().source,
                  .needs = {.symbols = {"MPI_Comm_idup_with_info"}},
                  .run = on_each_shape(communicators(), idup_with_info_copies_as_of_the_call)}});
  return cases;
}

}  // namespace commtest::suites::attr
