#include "suites/attr/family.hpp"

#include "core/mpi/optional.hpp"
#include "core/mpi/owned.hpp"
#include "suites/attr/probe.hpp"
#include "suites/attr/shapes.hpp"

namespace commtest::suites::attr {
namespace {

template <class Native>
using CopyFunction = int(Native, int, void*, void*, void*, int*);
template <class Native>
using DeleteFunction = int(Native, int, void*, void*);

template <class Native, int Twin>
int watched_copy(Native object, int keyval, void* state, void* in, void* out, int* flag) {
  const Callback call{Callback::Kind::copy, erased(object), keyval, erased(in), state, Twin};
  return Probe::on_copy(call, static_cast<void**>(out), flag);
}

template <class Native, int Twin>
int watched_delete(Native object, int keyval, void* value, void* state) {
  return Probe::on_delete(
      {Callback::Kind::remove, erased(object), keyval, erased(value), state, Twin});
}

// MPI's own callbacks for one kind of object.
template <class Native>
struct Builtins {
  CopyFunction<Native>* null_copy;
  CopyFunction<Native>* dup;
  DeleteFunction<Native>* null_delete;

  CopyFunction<Native>* copy(Callbacks wanted) const {
    if (wanted.copy == Copy::null_fn) return null_copy;
    if (wanted.copy == Copy::dup_fn) return dup;
    return wanted.twin == 0 ? watched_copy<Native, 0> : watched_copy<Native, 1>;
  }

  DeleteFunction<Native>* remove(Callbacks wanted) const {
    if (wanted.remove == Delete::null_fn) return null_delete;
    return wanted.twin == 0 ? watched_delete<Native, 0> : watched_delete<Native, 1>;
  }
};

Builtins<MPI_Comm> comm_builtins() {
  return {MPI_COMM_NULL_COPY_FN, MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN};
}

Builtins<MPI_Datatype> type_builtins() {
  return {MPI_TYPE_NULL_COPY_FN, MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN};
}

Builtins<MPI_Win> win_builtins() {
  return {MPI_WIN_NULL_COPY_FN, MPI_WIN_DUP_FN, MPI_WIN_NULL_DELETE_FN};
}

template <class Native, class... Rest>
int with_handle(int (*function)(Native, Rest...), Handle object, Rest... rest) {
  return function(native<Native>(object), rest...);
}

template <class Native>
int free_handle(int (*function)(Native*), Handle* object) {
  auto handle = native<Native>(*object);
  const int code = function(&handle);
  *object = erased(handle);
  return code;
}

// The five caching calls of a family.
#define CACHING_CALLS(builtins, create, free, set, get, remove_attr)                            \
  .create_keyval = {#create,                                                                    \
                    [](Callbacks wanted, int* keyval, void* state) {                            \
                      return create((builtins).copy(wanted), (builtins).remove(wanted), keyval, \
                                    state);                                                     \
                    }},                                                                         \
  .free_keyval = {#free, [](int* keyval) { return free(keyval); }},                             \
  .set_attr = {#set, [](Handle object, int keyval,                                              \
                        void* value) { return with_handle(set, object, keyval, value); }},      \
  .get_attr = {#get, [](Handle object, int keyval, void* value,                                 \
                        int* flag) { return with_handle(get, object, keyval, value, flag); }},  \
  .delete_attr = {#remove_attr, [](Handle object, int keyval) {                                 \
                    return with_handle(remove_attr, object, keyval);                            \
                  }}

int free_comm(Handle* comm) { return free_handle(MPI_Comm_free, comm); }

template <auto Duplicate>
int duplicate(Handle original, Handle* copy) {
  return into_handle(Duplicate, original, copy);
}

int dup_with_info(MPI_Comm comm, MPI_Comm* copy) {
  mpi::Info info;
  MPI_Info_create(info.address());
  return MPI_Comm_dup_with_info(comm, info, copy);
}

int idup(MPI_Comm comm, MPI_Comm* copy) {
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = MPI_Comm_idup(comm, copy, &request);
  return code != MPI_SUCCESS ? code : MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int idup_with_info(MPI_Comm comm, MPI_Comm* copy) {
  mpi::Info info;
  MPI_Info_create(info.address());
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = MPI_Comm_idup_with_info(comm, info, copy, &request);
  return code != MPI_SUCCESS ? code : MPI_Wait(&request, MPI_STATUS_IGNORE);
}

}  // namespace

const Family& communicators() {
  static const Family family{
      .topic = "comm",
      .argument = "comm",
      .source = "MPI, Caching: Communicators",
      .null = erased(MPI_COMM_NULL),
      .callback_errors_are_defined = true,
      CACHING_CALLS(comm_builtins(), MPI_Comm_create_keyval, MPI_Comm_free_keyval,
                    MPI_Comm_set_attr, MPI_Comm_get_attr, MPI_Comm_delete_attr),
      .free = {"MPI_Comm_free", free_comm},
      .duplicators = {{"dup", {"MPI_Comm_dup", duplicate<MPI_Comm_dup>}},
                      {"dup-with-info", {"MPI_Comm_dup_with_info", duplicate<dup_with_info>}},
                      {"idup", {"MPI_Comm_idup", duplicate<idup>}},
                      {"idup-with-info",
                       {"MPI_Comm_idup_with_info", duplicate<idup_with_info>},
                       {"MPI_Comm_idup_with_info"}}},
      .shapes = communicator_shapes};
  return family;
}

const Family& datatypes() {
  static const Family family{
      .topic = "type",
      .argument = "datatype",
      .source = "MPI, Caching: Datatypes",
      .null = erased(MPI_DATATYPE_NULL),
      .callback_errors_are_defined = false,
      CACHING_CALLS(type_builtins(), MPI_Type_create_keyval, MPI_Type_free_keyval,
                    MPI_Type_set_attr, MPI_Type_get_attr, MPI_Type_delete_attr),
      .free = {"MPI_Type_free", [](Handle* type) { return free_handle(MPI_Type_free, type); }},
      .duplicators = {{"type-dup", {"MPI_Type_dup", duplicate<MPI_Type_dup>}}},
      .shapes = datatype_shapes};
  return family;
}

const Family& windows() {
  static const Family family{
      .topic = "win",
      .argument = "win",
      .source = "MPI, Caching: Windows",
      .null = erased(MPI_WIN_NULL),
      .callback_errors_are_defined = false,
      CACHING_CALLS(win_builtins(), MPI_Win_create_keyval, MPI_Win_free_keyval, MPI_Win_set_attr,
                    MPI_Win_get_attr, MPI_Win_delete_attr),
      .free = {"MPI_Win_free", [](Handle* win) { return free_handle(MPI_Win_free, win); }},
      .shapes = window_shapes};
  return family;
}

const Family& mpi1_communicators() {
  static const Family family{
      .topic = "mpi1",
      .argument = "comm",
      .source = "MPI, Deprecated Interfaces: Deprecated since MPI-2.0",
      .symbols = {"MPI_Keyval_create", "MPI_Keyval_free", "MPI_Attr_put", "MPI_Attr_get",
                  "MPI_Attr_delete"},
      .null = erased(MPI_COMM_NULL),
      .callback_errors_are_defined = true,
      CACHING_CALLS(comm_builtins(), MPI_Keyval_create, MPI_Keyval_free, MPI_Attr_put, MPI_Attr_get,
                    MPI_Attr_delete),
      .free = {"MPI_Comm_free", free_comm},
      .duplicators = {{"mpi1-dup", {"MPI_Comm_dup", duplicate<MPI_Comm_dup>}}},
      .shapes = basic_communicator_shapes};
  return family;
}

}  // namespace commtest::suites::attr
