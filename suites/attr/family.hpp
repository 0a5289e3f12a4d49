#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/harness/context.hpp"

// The standard gives communicators, datatypes and windows the same caching calls under three names.
// A Family is one such set, so that each rule is written once.
namespace commtest::suites::attr {

using Handle = std::intptr_t;  // an MPI_Comm, MPI_Datatype or MPI_Win
using Value = std::intptr_t;   // the bits of an attribute's void*

// Handles are integers in some libraries and pointers in others.
template <class Native>
Handle erased(Native handle) {
  if constexpr (std::is_pointer_v<Native>) {
    return reinterpret_cast<Handle>(handle);
  } else {
    return handle;
  }
}

template <class Native>
Native native(Handle handle) {
  if constexpr (std::is_pointer_v<Native>) {
    return reinterpret_cast<Native>(handle);
  } else {
    return static_cast<Native>(handle);
  }
}

// Calls a function that makes one object from another.
template <class Native>
int into_handle(int (*construct)(Native, Native*), Handle original, Handle* made) {
  auto result = native<Native>(*made);
  const int code = construct(native<Native>(original), &result);
  *made = erased(result);
  return code;
}

template <class... Arguments>
struct Call {
  const char* name;
  int (*function)(Arguments...);
};

// The first two of Copy and the first of Delete are MPI's own callbacks; the others are watched.
enum class Copy { null_fn, dup_fn, invert, zero, decline };
enum class Delete { null_fn, watched };

struct Callbacks {
  Copy copy = Copy::invert;
  Delete remove = Delete::watched;
  int twin = 0;  // 0 or 1: the watched callbacks exist twice, to show whose function is called
};

// A way to come by an object. make() may be collective over the world.
struct Shape {
  std::string name;
  std::function<Handle()> make;
  bool predefined = false;  // make() gives the same object each time, and it is never freed
  bool inter = false;
};

struct Duplicator {
  std::string topic;  // of its case ids
  Call<Handle, Handle*> call;
  std::vector<std::string> symbols;
};

struct Family {
  std::string topic;     // of its case ids
  const char* argument;  // what MPI calls the object
  std::string source;    // its section of the standard
  std::vector<std::string> symbols;
  Handle null;
  // For datatypes and windows the standard calls a failing callback erroneous, and no more.
  bool callback_errors_are_defined;

  Call<Callbacks, int*, void*> create_keyval;
  Call<int*> free_keyval;
  Call<Handle, int, void*> set_attr;
  Call<Handle, int, void*, int*> get_attr;
  Call<Handle, int> delete_attr;
  Call<Handle*> free;
  std::vector<Duplicator> duplicators;
  std::vector<Shape> (*shapes)(harness::Context&);  // collective over the world
};

const Family& communicators();
const Family& datatypes();
const Family& windows();
const Family& mpi1_communicators();  // through MPI_Attr_put and its deprecated kin

}  // namespace commtest::suites::attr
