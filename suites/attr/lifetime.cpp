// Objects that end otherwise than by a plain free: while still in use, by disconnecting, or with
// MPI itself.
#include "core/mpi/checks.hpp"
#include "suites/attr/each_shape.hpp"
#include "suites/attr/shapes.hpp"
#include "suites/attr/topics.hpp"

namespace commtest::suites::attr {
namespace {

using harness::Context;

// An object in use is only marked for deallocation, so its callback may run at once or when
// `end_use` lets go of it.
void free_while_in_use(Probe& p, Object& object, const std::function<int()>& end_use) {
  const Key& key = p.create_key();
  const Value value = p.set(object, key);
  const auto& call = p.family().free;
  Handle handle = object.handle;
  object.released = true;
  p.judge(call.name,
          [&] {
            const int code = call.function(&handle);
            return code != MPI_SUCCESS ? code : end_use();
          },
          {key.deletes(object, value)});
}

void communicator_with_pending_message(Context& t) {
  const Shape shape = shape_of(t, kit::shape::duplicate_of(kit::shape::world()));
  Probe p(t, communicators(), shape);
  Object& object = p.make();
  const auto comm = native<MPI_Comm>(object.handle);
  const int me = t.rank();
  int received = -1;
  MPI_Request requests[2];
  SETUP_MPI(t, MPI_Irecv(&received, 1, MPI_INT, me, 0, comm, &requests[0]));
  SETUP_MPI(t, MPI_Isend(&me, 1, MPI_INT, me, 0, comm, &requests[1]));
  free_while_in_use(p, object, [&] { return MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); });
}

void datatype_inside_another(Context& t) {
  const Shape shape = derived_type_shape(t);
  Probe p(t, datatypes(), shape);
  Object& object = p.make();
  MPI_Datatype outer = MPI_DATATYPE_NULL;
  SETUP_MPI(t, MPI_Type_contiguous(2, native<MPI_Datatype>(object.handle), &outer));
  free_while_in_use(p, object, [&] { return MPI_Type_free(&outer); });
}

void commit_keeps_attributes(Probe& p) {
  const Object& object = p.make();
  const Key& key = p.create_key();
  const Value value = p.set(object, key);
  auto type = native<MPI_Datatype>(object.handle);
  p.judge("MPI_Type_commit", [&] { return MPI_Type_commit(&type); }, {});
  p.expect(object, key, value);
}

void disconnect_deletes(Context& t) {
  const Shape shape = shape_of(t, kit::shape::duplicate_of(kit::shape::self()));
  Probe p(t, communicators(), shape);
  Object& object = p.make();
  const Key& key = p.create_key();
  const Value value = p.set(object, key);
  auto comm = native<MPI_Comm>(object.handle);
  object.released = true;
  p.judge("MPI_Comm_disconnect", [&] { return MPI_Comm_disconnect(&comm); },
          {key.deletes(object, value)});
}

void check_mpi_still_works(Context& t) {
  int finalized = 1;
  CHECK_MPI(t, MPI_Finalized(&finalized));
  if (!t.equal("MPI_Finalized in a callback of MPI_COMM_SELF", finalized, 0)) return;
  int ranks = 1;
  CHECK_MPI(t, MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD));
  t.equal("a sum of ones in a callback of MPI_COMM_SELF", ranks, t.size());
}

void finalize_deletes_in_reverse(Context& t) {
  const Shape shape = shape_of(t, kit::shape::self());
  Probe p(t, communicators(), shape);
  const Object& self = p.make();
  // Set in an order that is neither that of the keyvals nor its reverse.
  const std::vector<int> set_order = {2, 0, 4, 1, 3};
  std::vector<Key*> keys;
  std::vector<int> deleted_order;
  for (int i = 0; i < std::ssize(set_order); ++i) {
    keys.emplace_back(&p.create_key())->inside_delete = [&, i] {
      if (deleted_order.empty()) check_mpi_still_works(t);
      deleted_order.push_back(i);
    };
  }
  CallbackRuns expected;
  for (const int i : set_order) expected.push_back(keys[i]->deletes(self, p.set(self, *keys[i])));
  p.free_key(*keys.front());

  const Key& gone = p.create_key();
  const Value value = p.set(self, gone);
  p.remove(self, gone, {gone.deletes(self, value)});

  p.judge("MPI_Finalize", MPI_Finalize, expected);
  t.equal("the order of MPI_COMM_SELF's delete callbacks in MPI_Finalize", deleted_order,
          {set_order.rbegin(), set_order.rend()});
}

}  // namespace

harness::Cases lifetime_cases() {
  harness::Cases cases = {
      {.id = "attr.comm.free-in-use",
       .claim = "A communicator freed with a message pending runs its delete callback once.",
       .source = "MPI, Communicator Destructors",
       .run = communicator_with_pending_message},
      {.id = "attr.type.free-in-use",
       .claim = "A datatype freed while part of another runs its delete callback once.",
       .source = "MPI, Datatypes: Commit and Free",
       .run = datatype_inside_another},
      {.id = "attr.comm.disconnect",
       .claim = "MPI_Comm_disconnect runs delete callbacks as MPI_Comm_free does.",
       .source = "MPI, Releasing Connections",
       .run = disconnect_deletes},
      {.id = "attr.finalize.self",
       .claim = "MPI_Finalize first deletes the attributes of MPI_COMM_SELF, last set first.",
       .source = "MPI, Allowing User Functions at Process Termination",
       .effect = harness::Effect::finalizes,
       .run = finalize_deletes_in_reverse}};
  cases.push_back({.id = "attr.type.commit",
                   .claim = "Committing a datatype keeps its attributes.",
                   .source = datatypes().source,
                   .run = on_each_shape(datatypes(), commit_keeps_attributes, Objects::freeable)});
  return cases;
}

}  // namespace commtest::suites::attr
