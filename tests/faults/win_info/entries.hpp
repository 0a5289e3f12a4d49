#pragma once

#include <map>
#include <string>

#include "tests/faults/fault.hpp"

namespace fault {

using Entries = std::map<std::string, std::string>;

inline Entries entries_of(MPI_Info info) {
  Entries entries;
  int count = 0;
  if (info != MPI_INFO_NULL) PMPI_Info_get_nkeys(info, &count);
  for (int n = 0; n < count; ++n) {
    char key[MPI_MAX_INFO_KEY + 1];
    char value[MPI_MAX_INFO_VAL + 1];
    int found = 0;
    PMPI_Info_get_nthkey(info, n, key);
    PMPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
    entries[key] = value;
  }
  return entries;
}

// The caller frees it.
inline MPI_Info info_of(const Entries& entries) {
  MPI_Info info = MPI_INFO_NULL;
  PMPI_Info_create(&info);
  for (const auto& [key, value] : entries) PMPI_Info_set(info, key.c_str(), value.c_str());
  return info;
}

// Tells the windows' side of the layer that the user has changed an info object, or is freeing it.
void on_info_set(MPI_Info info, const char* key, const char* value);
void on_info_free(MPI_Info info);

}  // namespace fault
