#pragma once

#include <mpi.h>

#include <span>

#include "core/harness/context.hpp"

// What must work on an intercommunicator, whether it came from spawning, a port or a socket.
namespace commtest::suites::spawn {

using harness::Context;

// One process's view. All but `inter` is known without asking the library about it.
struct Link {
  MPI_Comm inter;
  MPI_Comm local;  // has the local group
  int remote_size;
  bool is_first;  // of the two groups: the parents, or the server
};

// Collective over both groups.
struct Use {
  const char* function;
  void (*run)(Context&, const Link&);
};

// The groups, messages, collectives, merging, constructors and windows.
std::span<const Use> uses();

void exchange_messages(Context& t, const Link& link);

enum class Traffic { over, under_way };

// Collective over both groups. `handle` is that of `link.inter`.
void disconnect(Context& t, const Link& link, MPI_Comm* handle, Traffic traffic);

}  // namespace commtest::suites::spawn
