#pragma once

#include <string>
#include <vector>

#include "core/known/issue.hpp"
#include "core/support/json_fields.hpp"

// What every version of the known-issues file has. These throw UsageError that names the place.
namespace commtest::known {

std::string read_text(JsonFields& fields, const char* key);  // never empty
std::vector<std::string> read_one_or_many(JsonFields& fields, const char* key);

// Each of `words` must be one of `choices`.
void require_among(const std::vector<std::string>& words, const std::vector<std::string>& choices,
                   const JsonFields& fields, const char* key);
const std::vector<std::string>& kind_names();

// The keys `from` and `to`, where they are given.
Releases read_range(std::string library, JsonFields& range);

// The id, the reason and the link, the jobs in which it shows, how often, and its deadline.
Issue read_common_keys(JsonFields& entry);

bool may_end_job(const std::vector<harness::Matches>& outcomes);  // by a crash or a hang

}  // namespace commtest::known
