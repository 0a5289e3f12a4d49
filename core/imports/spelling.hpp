#pragma once

#include <optional>
#include <string>

// How the functions and predefined handles of MPI are spelt as symbols.
namespace commtest::imports {

// The same for all spellings of one function: "allreduce" for MPI_Allreduce, PMPI_Allreduce_c,
// mpi_allreduce_ and mpi_allreduce_f08ts_. Empty for a symbol that is no MPI function.
std::string function_key(const std::string& symbol);

// Of a symbol that has such a key.
bool is_fortran(const std::string& symbol);

// Whether a record's name is that of a handle, such as MPI_INT, and not of a function.
bool is_handle(const std::string& name);

// The symbol by which Open MPI's ABI refers to a predefined handle; none if it is not known here.
std::optional<std::string> open_mpi_symbol(const std::string& handle);

}  // namespace commtest::imports
