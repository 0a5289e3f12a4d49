#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/harness/context.hpp"
#include "core/mpi/owned.hpp"

// Info objects to and from plain data. Every call made here is under judgement.
namespace commtest::kit {

using Entries = std::map<std::string, std::string>;

mpi::Info make_info(harness::Context& t, const Entries& entries);

std::optional<std::string> value_of(harness::Context& t, MPI_Info info, const std::string& key);
std::vector<std::string> keys_of(harness::Context& t, MPI_Info info);  // in the library's order
Entries entries_of(harness::Context& t, MPI_Info info);

// One check for each key of either side. `subject` names the info object.
void expect_entries(harness::Context& t, const std::string& subject, const Entries& observed,
                    const Entries& expected);

std::optional<std::string> lookup(const Entries& entries, const std::string& key);
std::string show_value(const std::optional<std::string>& value);

}  // namespace commtest::kit
