// Datatypes that are reused, copied, named and freed.

#include <array>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/fortran_handles.hpp"
#include "suites/datatype/topics.hpp"
#include "suites/datatype/trial.hpp"
#include "suites/kit/datatypes.hpp"
#include "suites/kit/live_stage.hpp"

namespace commtest::suites::datatype {
namespace {

using harness::Context;

constexpr const char* kGapped = "vector(3, 2, 5, MPI_INT)";

mpi::Datatype gapped_type(Context& t) {
  mpi::Datatype type;
  SETUP_MPI(t, MPI_Type_vector(3, 2, 5, MPI_INT, type.address()));
  return type;
}

void expect_blocks(Context& t, const std::string& subject, const Space& space,
                   const Blocks& blocks) {
  std::vector<harness::Symptom> symptoms = space.unload(blocks);
  if (symptoms.empty()) t.passed();
  for (harness::Symptom& symptom : symptoms) t.fail(subject, std::move(symptom));
}

// Sends two elements to the rank itself, as plain ints and back.
void expect_layout(Context& t, const std::string& subject, MPI_Datatype type,
                   const std::string& recipe) {
  const Model& model = model_of(recipe);
  const Blocks typed = {elements_of(model, 2)};
  const Blocks flat = {elements_of(model.twin(), 2)};
  const auto ints = static_cast<int>(2 * model.map.elements());
  const Space one("the typed buffer", typed, kBlank);
  const Space other("the plain buffer", flat, kBlank);
  one.load(typed);
  if (CHECK_MPI(t, MPI_Sendrecv(one.address(), 2, type, 0, 0, other.address(), ints, MPI_INT, 0, 0,
                                MPI_COMM_SELF, MPI_STATUS_IGNORE)))
    expect_blocks(t, subject, other, flat);
  expect_blocks(t, subject, one, typed);
  other.load(flat);
  if (CHECK_MPI(t, MPI_Sendrecv(other.address(), ints, MPI_INT, 0, 0, one.address(), 2, type, 0, 0,
                                MPI_COMM_SELF, MPI_STATUS_IGNORE)))
    expect_blocks(t, subject, one, typed);
}

void reused(Context& t) {
  mpi::Datatype old = gapped_type(t);
  mpi::Datatype early;
  mpi::Datatype late;
  CHECK_MPI(t, MPI_Type_contiguous(2, old, early.address()));
  for (int commit = 0; commit < 2; ++commit) {
    CHECK_MPI(t, MPI_Type_commit(old.address()));
    expect_layout(t, "a type that is committed and used again", old, kGapped);
  }
  CHECK_MPI(t, MPI_Type_create_resized(old, -4, 100, late.address()));
  for (mpi::Datatype* made : {&early, &late}) CHECK_MPI(t, MPI_Type_commit(made->address()));
  expect_layout(t, "a type that others were made from", old, kGapped);
  CHECK_MPI(t, MPI_Type_free(old.address()));
  t.check(old.release() == MPI_DATATYPE_NULL, "MPI_Type_free",
          {ProblemKind::wrong_handle, "does not set the handle to MPI_DATATYPE_NULL"});
  mpi::Datatype successor;
  SETUP_MPI(t, MPI_Type_vector(2, 1, 9, MPI_INT, successor.address()));
  CHECK_MPI(t, MPI_Type_commit(successor.address()));
  expect_layout(t, "a type whose old type was freed", early,
                fmt::format("contiguous(2, {})", kGapped));
  expect_layout(t, "a type whose old type was freed", late,
                fmt::format("resized({}, -4, 100)", kGapped));
  expect_layout(t, "a type that follows a freed one", successor, "vector(2, 1, 9, MPI_INT)");
}

// A duplicate of a committed type is committed.
void copies_of_copies(Context& t) {
  for (const bool is_predefined : {false, true}) {
    mpi::Datatype type = is_predefined ? mpi::Datatype() : gapped_type(t);
    if (!is_predefined) SETUP_MPI(t, MPI_Type_commit(type.address()));
    for (int generation = 1; generation <= 3; ++generation) {
      const auto scope = t.with("generation", generation);
      mpi::Datatype copy;
      if (!CHECK_MPI(t, MPI_Type_dup(type.is_null() ? MPI_INT : type.get(), copy.address())))
        return;
      type = std::move(copy);
      expect_layout(t, "the duplicate of a committed type", type,
                    is_predefined ? "MPI_INT" : kGapped);
    }
  }
}

void freed_while_pending(Context& t, bool is_persistent) {
  const mpi::Comm comm = mpi::duplicate(t, MPI_COMM_WORLD);
  const int next = (t.rank() + 1) % t.size();
  const int previous = (t.rank() + t.size() - 1) % t.size();
  for (const int count : {2, 8000}) {
    const auto scope = t.with("count", count);
    const Blocks data = {elements_of(model_of(kGapped), count)};
    const Space out("sendbuf", data, kFiller);
    const Space in("recvbuf", data, kBlank);
    std::array<MPI_Request, 2> requests{};
    std::vector<mpi::Datatype> successors;
    // The receive's type is freed before its message is sent.
    for (const bool sends : {false, true}) {
      mpi::Datatype type = gapped_type(t);
      SETUP_MPI(t, MPI_Type_commit(type.address()));
      if (sends) out.load(data);
      if (sends)
        SETUP_MPI(t, (is_persistent ? MPI_Send_init : MPI_Isend)(out.address(), count, type, next,
                                                                 0, comm, &requests[1]));
      if (!sends)
        SETUP_MPI(t, (is_persistent ? MPI_Recv_init : MPI_Irecv)(in.address(), count, type,
                                                                 previous, 0, comm, &requests[0]));
      CHECK_MPI(t, MPI_Type_free(type.address()));
      SETUP_MPI(t, MPI_Type_vector(6, 1, 2, MPI_INT, successors.emplace_back().address()));
      SETUP_MPI(t, MPI_Type_commit(successors.back().address()));
      PMPI_Barrier(comm);
    }
    for (int round = 0; round < (is_persistent ? 2 : 1); ++round) {
      if (is_persistent) out.load(in_round(data, round));
      if (is_persistent) CHECK_MPI(t, MPI_Startall(2, requests.data()));
      if (CHECK_MPI(t, MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE)))
        expect_blocks(t, "a message whose datatypes were freed", in, in_round(data, round));
    }
    for (MPI_Request& request : requests) {
      if (is_persistent) CHECK_MPI(t, MPI_Request_free(&request));
    }
  }
}

void decoded_types_work(Context& t) {
  mpi::Datatype outer;
  SETUP_MPI(t, MPI_Type_contiguous(2, gapped_type(t), outer.address()));
  int count = 0;
  MPI_Aint no_address = 0;
  mpi::Datatype inner;
  if (!CHECK_MPI(t, MPI_Type_get_contents(outer, 1, 0, 1, &count, &no_address, inner.address())))
    return;
  outer.reset();
  CHECK_MPI(t, MPI_Type_commit(inner.address()));
  expect_layout(t, "a type from MPI_Type_get_contents", inner, kGapped);
}

// What the arrays hold beforehand is of no account, whether null handles or none at all.
void decoded_into_longer_arrays(Context& t) {
  const mpi::Datatype type = gapped_type(t);
  for (const MPI_Datatype before : {MPI_Datatype{MPI_DATATYPE_NULL}, MPI_Datatype{}}) {
    std::array<int, 5> integers{};
    std::array<MPI_Aint, 2> addresses{};
    std::array olds = {before, before, before};
    if (!CHECK_MPI(t, MPI_Type_get_contents(type, 5, 2, 3, integers.data(), addresses.data(),
                                            olds.data())))
      continue;
    t.equal("the integers of MPI_Type_get_contents", integers, {3, 2, 5, 0, 0});
    t.check(olds.front() == MPI_INT, "MPI_Type_get_contents",
            {ProblemKind::wrong_handle, "gives a wrong old type"});
  }
}

std::string name_of(Context& t, MPI_Datatype type) {
  std::string name(MPI_MAX_OBJECT_NAME + 1, '#');
  int length = -1;
  name.back() = '\0';
  CHECK_MPI(t, MPI_Type_get_name(type, name.data(), &length));
  name.resize(name.find('\0'));
  t.equal("the length from MPI_Type_get_name", length, static_cast<int>(name.size()));
  return name;
}

void names(Context& t) {
  for (const char* name :
       {"MPI_INT", "MPI_DOUBLE", "MPI_CHAR", "MPI_BYTE", "MPI_WCHAR", "MPI_2INT", "MPI_DOUBLE_INT"})
    t.equal("the name of a predefined datatype", name_of(t, type_named(name).handle), name);
  const mpi::Datatype type = gapped_type(t);
  t.equal("the name of a new datatype", name_of(t, type), "");
  for (const std::string& name :
       {std::string(" a name"), std::string(MPI_MAX_OBJECT_NAME - 1, 'x'), std::string("b")}) {
    CHECK_MPI(t, MPI_Type_set_name(type, name.c_str()));
    t.equal("MPI_Type_get_name", name_of(t, type), name);
  }
  mpi::Datatype made;
  SETUP_MPI(t, MPI_Type_contiguous(1, type, made.address()));
  t.equal("the name of a datatype made from a named one", name_of(t, made), "");
  if (!kHasFortranHandles) return;
  t.check(MPI_Type_f2c(MPI_Type_c2f(made)) == made.get(), "MPI_Type_f2c(MPI_Type_c2f(type))",
          {ProblemKind::wrong_handle, "is another handle"});
}

}  // namespace

harness::Cases lifetime_cases() {
  const char* const source = "Commit and Free";
  return {
      {.id = "datatype.lifetime.reused",
       .claim = "A type can be committed twice, built upon and freed, and no other type changes.",
       .source = source,
       .run = reused},
      {.id = "datatype.lifetime.copies",
       .claim = "A copy of a copy of a committed type is committed, and outlives both.",
       .source = source,
       .run = copies_of_copies},
      {.id = "datatype.lifetime.freed_while_pending",
       .claim = "A message completes although its datatypes were freed.",
       .source = source,
       .run = [](Context& t) { freed_while_pending(t, false); }},
      {.id = "datatype.lifetime.freed_under_request",
       .claim = "A persistent request can be started although its datatype was freed.",
       .source = source,
       .run = [](Context& t) { freed_while_pending(t, true); }},
      {.id = "datatype.lifetime.decoded",
       .claim =
           "A type that decoding gave can be committed and used, after the decoded one is freed.",
       .source = source,
       .run = decoded_types_work},
      {.id = "datatype.lifetime.spare_room",
       .claim = "A type can be decoded into arrays that are longer than it needs.",
       .source = source,
       .run = decoded_into_longer_arrays},
      {.id = "datatype.lifetime.names",
       .claim =
           "A datatype has the name that it was given; a predefined one its own, and a new one "
           "none.",
       .source = source,
       .run = names},
  };
}

}  // namespace commtest::suites::datatype
