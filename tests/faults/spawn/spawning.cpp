// Misbehaviour of spawning, and of merging parents with their children.
#include <string>
#include <vector>

#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

// The intercommunicator to the children that were spawned last.
MPI_Comm children = MPI_COMM_NULL;

std::vector<std::string> split_at_spaces(char** arguments) {
  std::vector<std::string> words;
  for (; *arguments != nullptr; ++arguments) {
    words.emplace_back();
    for (const char letter : std::string_view(*arguments)) {
      if (letter == ' ') {
        words.emplace_back();
      } else {
        words.back() += letter;
      }
    }
  }
  return words;
}

template <typename Value>
std::vector<Value> backwards(const Value* values, int count) {
  std::vector<Value> result;
  while (values != nullptr && count > 0) result.push_back(values[--count]);
  return result;
}

// Collective. Whether this group must pass `high` for the order that the library would not choose.
int high_for_other_order(MPI_Comm inter, int high) {
  const int own = high != 0 ? 1 : 0;
  int remote = 0;
  PMPI_Allreduce(&own, &remote, 1, MPI_INT, MPI_MAX, inter);
  if (own != remote) return high;
  MPI_Comm merged = MPI_COMM_NULL;
  PMPI_Intercomm_merge(inter, high, &merged);
  const bool came_first = rank_in(merged) == rank_in(inter);
  PMPI_Comm_free(&merged);
  return came_first ? 1 : 0;
}

}  // namespace

int MPI_Comm_spawn(const char* command, char* argv[], int count, MPI_Info info, int root,
                   MPI_Comm comm, MPI_Comm* inter, int codes[]) {
  std::vector<std::string> words;
  std::vector<char*> pointers;
  if (active("arguments-split-at-spaces") && rank_in(comm) == root && argv != MPI_ARGV_NULL) {
    words = split_at_spaces(argv);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    argv = pointers.data();
  }
  const bool first_only = active("only-first-error-code-is-set") && codes != MPI_ERRCODES_IGNORE;
  const int code = PMPI_Comm_spawn(command, argv, count, info, root, comm, inter,
                                   first_only ? MPI_ERRCODES_IGNORE : codes);
  if (first_only) codes[0] = code;
  if (code == MPI_SUCCESS) children = *inter;
  return code;
}

int MPI_Comm_spawn_multiple(int count, char* commands[], char** argvs[], const int counts[],
                            const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm* inter,
                            int codes[]) {
  int code = MPI_SUCCESS;
  if (active("commands-are-ranked-backwards") && rank_in(comm) == root) {
    code = PMPI_Comm_spawn_multiple(
        count, backwards(commands, count).data(),
        argvs == MPI_ARGVS_NULL ? argvs : backwards(argvs, count).data(),
        backwards(counts, count).data(), backwards(infos, count).data(), root, comm, inter, codes);
  } else {
    code =
        PMPI_Comm_spawn_multiple(count, commands, argvs, counts, infos, root, comm, inter, codes);
  }
  if (code == MPI_SUCCESS) children = *inter;
  return code;
}

int MPI_Intercomm_merge(MPI_Comm inter, int high, MPI_Comm* merged) {
  if (inter == MPI_COMM_NULL) return PMPI_Intercomm_merge(inter, high, merged);
  if (active("merge-puts-parents-first")) {
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_get_parent(&parent);
    if (inter == parent) high = 1;
    if (inter == children) high = 0;
  }
  if (active("tied-merge-takes-other-order")) high = high_for_other_order(inter, high);
  return PMPI_Intercomm_merge(inter, high, merged);
}

int MPI_Comm_disconnect(MPI_Comm* comm) {
  if (comm != nullptr && *comm == children) children = MPI_COMM_NULL;
  return PMPI_Comm_disconnect(comm);
}

int MPI_Comm_free(MPI_Comm* comm) {
  if (comm != nullptr && *comm == children) children = MPI_COMM_NULL;
  return PMPI_Comm_free(comm);
}
