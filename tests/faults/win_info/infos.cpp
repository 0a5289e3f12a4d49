// Misbehaviour of info objects, and of communicator hints.
#include "tests/faults/win_info/entries.hpp"

using fault::active;

int MPI_Info_set(MPI_Info info, const char* key, const char* value) {
  fault::on_info_set(info, key, value);
  std::string kept = value;
  if (active("info-long-value-cut")) kept = kept.substr(0, 200);
  if (active("info-overwrite-keeps-length")) {
    const auto entries = fault::entries_of(info);
    if (entries.contains(key)) kept = kept.substr(0, entries.at(key).size());
  }
  return PMPI_Info_set(info, key, kept.c_str());
}

int MPI_Info_free(MPI_Info* info) {
  fault::on_info_free(*info);
  return PMPI_Info_free(info);
}

int MPI_Info_get(MPI_Info info, const char* key, int valuelen, char* value, int* flag) {
  return PMPI_Info_get(info, key, valuelen - (active("info-get-one-short") ? 1 : 0), value, flag);
}

int MPI_Info_get_valuelen(MPI_Info info, const char* key, int* valuelen, int* flag) {
  const int code = PMPI_Info_get_valuelen(info, key, valuelen, flag);
  if (active("info-valuelen-counts-terminator") && *flag != 0) ++*valuelen;
  return code;
}

int MPI_Info_delete(MPI_Info info, const char* key) {
  const int code = PMPI_Info_delete(info, key);
  return active("info-delete-missing-succeeds") ? MPI_SUCCESS : code;
}

int MPI_Info_dup(MPI_Info info, MPI_Info* copy) {
  if (!active("info-dup-reverses-order")) return PMPI_Info_dup(info, copy);
  const auto entries = fault::entries_of(info);
  PMPI_Info_create(copy);
  for (int n = static_cast<int>(entries.size()) - 1; n >= 0; --n) {
    char key[MPI_MAX_INFO_KEY + 1];
    PMPI_Info_get_nthkey(info, n, key);
    PMPI_Info_set(*copy, key, entries.at(key).c_str());
  }
  return MPI_SUCCESS;
}

int MPI_Comm_get_info(MPI_Comm comm, MPI_Info* info) {
  const int code = PMPI_Comm_get_info(comm, info);
  if (active("comm-hint-is-garbled")) PMPI_Info_set(*info, "mpi_assert_no_any_tag", "fals");
  return code;
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm* copy) {
  if (!active("dup-with-info-inherits")) return PMPI_Comm_dup_with_info(comm, info, copy);
  MPI_Info both = MPI_INFO_NULL;
  PMPI_Comm_get_info(comm, &both);
  for (const auto& [key, value] : fault::entries_of(info)) {
    PMPI_Info_set(both, key.c_str(), value.c_str());
  }
  const int code = PMPI_Comm_dup_with_info(comm, both, copy);
  PMPI_Info_free(&both);
  return code;
}
