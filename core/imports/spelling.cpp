#include "core/imports/spelling.hpp"

#include <algorithm>
#include <cctype>

#include "core/support/text.hpp"

namespace commtest::imports {
namespace {

bool has_lower_case(const std::string& name) {
  return std::ranges::any_of(name, [](unsigned char letter) { return std::islower(letter) != 0; });
}

}  // namespace

std::string function_key(const std::string& symbol) {
  std::string key = lower_case(symbol);
  // MPICH's mpi_f08 module calls its profiling forms pmpir_.
  if (!matches_any(key, {"mpi_*", "mpix_*", "pmpi_*", "pmpix_*", "pmpir_*"})) return "";
  key.erase(0, key.find('_') + 1);
  key.erase(key.find_last_not_of('_') + 1);
  for (const std::string_view suffix :
       {"_large", "_cptr", "_f08ts", "_f08", "_fts", "_f", "_cptr", "_c", "_x"}) {
    if (key.ends_with(suffix)) key.resize(key.size() - suffix.size());
  }
  return key;
}

bool is_fortran(const std::string& symbol) {
  return !has_lower_case(symbol) || !matches_any(symbol, {"MPI*", "PMPI*"}) ||
         matches_any(symbol, {"*_f08*", "*_fts", "*_f"});
}

bool is_handle(const std::string& name) { return !has_lower_case(name); }

std::optional<std::string> open_mpi_symbol(const std::string& handle) {
  if (!handle.starts_with("MPI_")) return std::nullopt;
  const std::string name = lower_case(handle.substr(4));
  if (matches_any(name, {"max", "min", "sum", "prod", "[lb]and", "[lb]or", "[lb]xor", "maxloc",
                         "minloc", "replace", "no_op"}))
    return "ompi_mpi_op_" + name;
  if (name == "cxx_long_double_complex") return "ompi_mpi_cxx_ldblcplex";
  if (name == "long_double_int") return "ompi_mpi_longdbl_int";
  if (matches_any(name, {"char",          "wchar",
                         "byte",          "short",
                         "int",           "long",
                         "float",         "double",
                         "long_double",   "unsigned",
                         "unsigned_*",    "int*_t",
                         "uint*_t",       "aint",
                         "offset",        "count",
                         "2int",          "short_int",
                         "long_int",      "float_int",
                         "double_int",    "real",
                         "real[0-9]*",    "integer*",
                         "complex[0-9]*", "c_long_double_complex",
                         "[lu]b"}))
    return "ompi_mpi_" + name;
  return std::nullopt;
}

}  // namespace commtest::imports
