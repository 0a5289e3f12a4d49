// Local calls that race for a library's tables and reference counts.

#include <algorithm>
#include <array>
#include <atomic>

#include "suites/threads/team.hpp"
#include "suites/threads/topics.hpp"

namespace commtest::suites::threads {
namespace {

void pack_through_new_type(Context& t, MPI_Datatype pair, int thread, int round) {
  const int stride = 2 + thread;
  mpi::Datatype type;
  if (!CHECK_MPI(t, MPI_Type_vector(2, 1, stride, pair, type.address())) ||
      !CHECK_MPI(t, MPI_Type_commit(type.address())))
    return;
  const std::vector<int> data = kit::numbered(2 * stride + 2, serial_of(0, thread, round));
  std::array<char, 256> packed{};
  std::vector<int> unpacked = kit::unwritten(4);
  int bytes = 0;
  int position = 0;
  CHECK_MPI(t, MPI_Pack(data.data(), 1, type, packed.data(), packed.size(), &bytes, MPI_COMM_SELF));
  CHECK_MPI(t,
            MPI_Unpack(packed.data(), bytes, &position, unpacked.data(), 2, pair, MPI_COMM_SELF));
  t.check(unpacked == std::vector{data[0], data[1], data[2 * stride], data[2 * stride + 1]},
          "MPI_Pack", {ProblemKind::wrong_value, "does not follow this thread's datatype"});
  CHECK_MPI(t, MPI_Type_free(type.address()));
}

void datatypes_at_once(Context& t) {
  mpi::Datatype pair;
  SETUP_MPI(t, MPI_Type_contiguous(2, MPI_INT, pair.address()));
  SETUP_MPI(t, MPI_Type_commit(pair.address()));
  race(t, "MPI_Type_vector",
       [&](Context& t, int thread, int round) { pack_through_new_type(t, pair, thread, round); });
}

void use_group(Context& t, int thread, int round) {
  const int member = (thread + round) % t.size();
  mpi::Group world;
  mpi::Group one;
  if (!CHECK_MPI(t, MPI_Comm_group(MPI_COMM_WORLD, world.address())) ||
      !CHECK_MPI(t, MPI_Group_incl(world, 1, &member, one.address())))
    return;
  const int first = 0;
  int translated = -1;
  CHECK_MPI(t, MPI_Group_translate_ranks(one, 1, &first, world, &translated));
  t.equal("the member of the group", translated, member);
}

template <int kAddend>
void add_constant(void* /*in*/, void* inout, int* /*count*/, MPI_Datatype* /*type*/) {
  *static_cast<int*>(inout) += kAddend;
}

void use_operator(Context& t, int thread, int /*round*/) {
  constexpr std::array kFunctions = {add_constant<1>, add_constant<2>, add_constant<3>,
                                     add_constant<4>};
  mpi::Op op;
  if (!CHECK_MPI(t, MPI_Op_create(kFunctions.at(thread), 0, op.address()))) return;
  const int operand = 0;
  int result = 0;
  CHECK_MPI(t, MPI_Reduce_local(&operand, &result, 1, MPI_INT, op));
  t.equal("the result of this thread's operator", result, thread + 1);
}

void use_info(Context& t, MPI_Info info, int thread, int round) {
  const std::string key = fmt::format("key{}", thread);
  const std::string value = std::to_string(serial_of(0, thread, round));
  std::array<char, 32> found{};
  int flag = 0;
  CHECK_MPI(t, MPI_Info_set(info, key.c_str(), value.c_str()));
  CHECK_MPI(t, MPI_Info_get(info, key.c_str(), found.size() - 1, found.data(), &flag));
  t.equal("the value of this thread's key", std::string(found.data()), value, "value");
  CHECK_MPI(t, MPI_Info_delete(info, key.c_str()));
}

void use_memory(Context& t, int thread, int round) {
  constexpr int kCount = 64;
  mpi::Memory memory;
  if (!CHECK_MPI(t, MPI_Alloc_mem(kCount * sizeof(int), MPI_INFO_NULL, memory.address()))) return;
  const std::span data(static_cast<int*>(memory.get()), kCount);
  std::ranges::copy(kit::numbered(kCount, serial_of(0, thread, round)), data.begin());
  use_group(t, thread, round);  // meanwhile another thread may get the same memory
  kit::check_numbered(t, "the memory of MPI_Alloc_mem", data, serial_of(0, thread, round));
}

void handles_at_once(Context& t) {
  race(t, "MPI_Group_incl", use_group);
  race(t, "MPI_Op_create", use_operator);
  race(t, "MPI_Alloc_mem", use_memory);
  race(t, "MPI_Info_create", [](Context& t, int thread, int round) {
    mpi::Info info;
    if (CHECK_MPI(t, MPI_Info_create(info.address()))) use_info(t, info, thread, round);
  });
  mpi::Info shared;
  SETUP_MPI(t, MPI_Info_create(shared.address()));
  race(t, "MPI_Info_set",
       [&](Context& t, int thread, int round) { use_info(t, shared, thread, round); });
}

// An attribute's value is the address of one.
struct CallbackCounts {
  std::atomic<int> copies = 0;
  std::atomic<int> deletions = 0;
};

template <class Handle>
int count_copy(Handle /*object*/, int /*keyval*/, void* /*extra*/, void* in, void* out, int* flag) {
  ++static_cast<CallbackCounts*>(in)->copies;
  *static_cast<void**>(out) = in;
  *flag = 1;
  return MPI_SUCCESS;
}

template <class Handle>
int count_deletion(Handle /*object*/, int /*keyval*/, void* value, void* /*extra*/) {
  ++static_cast<CallbackCounts*>(value)->deletions;
  return MPI_SUCCESS;
}

void check_attribute(Context& t, int flag, const void* value, const void* expected) {
  t.check(
      (flag != 0 ? value : nullptr) == expected, "this thread's attribute",
      {.text = expected != nullptr ? "is lost or has another value" : "is there after its deletion",
       .output = "attribute_val"});
}

void cache_on_communicator(Context& t, MPI_Comm comm, CallbackCounts& counts) {
  mpi::CommKeyval key;
  if (!CHECK_MPI(t, MPI_Comm_create_keyval(count_copy<MPI_Comm>, count_deletion<MPI_Comm>,
                                           key.address(), nullptr)))
    return;
  void* value = nullptr;
  int flag = 0;
  CHECK_MPI(t, MPI_Comm_set_attr(comm, key, &counts));
  CHECK_MPI(t, MPI_Comm_get_attr(comm, key, &value, &flag));
  check_attribute(t, flag, value, &counts);
  CHECK_MPI(t, MPI_Comm_delete_attr(comm, key));
  CHECK_MPI(t, MPI_Comm_get_attr(comm, key, &value, &flag));
  check_attribute(t, flag, value, nullptr);
  t.equal("the calls of the delete callback", counts.deletions.exchange(0), 1, "deletions");
}

void cache_on_datatype(Context& t, MPI_Datatype type, CallbackCounts& counts) {
  mpi::TypeKeyval key;
  if (!CHECK_MPI(t, MPI_Type_create_keyval(count_copy<MPI_Datatype>, count_deletion<MPI_Datatype>,
                                           key.address(), nullptr)))
    return;
  void* value = nullptr;
  int flag = 0;
  CHECK_MPI(t, MPI_Type_set_attr(type, key, &counts));
  CHECK_MPI(t, MPI_Type_get_attr(type, key, &value, &flag));
  check_attribute(t, flag, value, &counts);
  CHECK_MPI(t, MPI_Type_delete_attr(type, key));
  CHECK_MPI(t, MPI_Type_get_attr(type, key, &value, &flag));
  check_attribute(t, flag, value, nullptr);
  t.equal("the calls of the delete callback", counts.deletions.exchange(0), 1, "deletions");
}

void attributes_on_one_object(Context& t) {
  std::array<CallbackCounts, kThreads> counts;
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_SELF);
  mpi::Datatype type;
  SETUP_MPI(t, MPI_Type_dup(MPI_INT, type.address()));
  race(t, "MPI_Comm_set_attr", [&](Context& t, int thread, int /*round*/) {
    cache_on_communicator(t, comm, counts.at(thread));
  });
  race(t, "MPI_Type_set_attr", [&](Context& t, int thread, int /*round*/) {
    cache_on_datatype(t, type, counts.at(thread));
  });
}

void attributes_of_one_keyval(Context& t) {
  std::array<CallbackCounts, kThreads> all_counts;
  mpi::CommKeyval key;
  SETUP_MPI(t, MPI_Comm_create_keyval(count_copy<MPI_Comm>, count_deletion<MPI_Comm>, key.address(),
                                      nullptr));
  std::vector<mpi::Comm> comms;
  for (CallbackCounts& counts : all_counts) {
    comms.push_back(mpi::duplicate(t, MPI_COMM_SELF));
    SETUP_MPI(t, MPI_Comm_set_attr(comms.back(), key, &counts));
  }
  race(t, "MPI_Comm_dup", [&](Context& t, int thread, int /*round*/) {
    CallbackCounts& counts = all_counts.at(thread);
    mpi::Comm copy;
    if (!CHECK_MPI(t, MPI_Comm_dup(comms[thread], copy.address()))) return;
    void* value = nullptr;
    int flag = 0;
    CHECK_MPI(t, MPI_Comm_get_attr(copy, key, &value, &flag));
    check_attribute(t, flag, value, &counts);
    CHECK_MPI(t, MPI_Comm_free(copy.address()));
    t.equal("the calls of the copy callback", counts.copies.exchange(0), 1);
    t.equal("the calls of the delete callback", counts.deletions.exchange(0), 1, "deletions");
  });
}

}  // namespace

harness::Cases object_cases() {
  return {
      {.id = "threads.objects.datatypes",
       .claim = "Threads derive, use and free datatypes at once, from one that they share.",
       .source = source::kGeneral,
       .run = datatypes_at_once},
      {.id = "threads.objects.handles",
       .claim = "Threads make, use and free groups, operators, memory and info objects at once.",
       .source = source::kGeneral,
       .run = handles_at_once},
      {.id = "threads.attributes.one-object",
       .claim = "Threads set, get and delete their own attributes on one object at once.",
       .source = source::kGeneral,
       .run = attributes_on_one_object},
      {.id = "threads.attributes.one-keyval",
       .claim = "Threads that duplicate and free at once run each callback of a keyval once.",
       .source = source::kGeneral,
       .run = attributes_of_one_keyval}};
}

}  // namespace commtest::suites::threads
