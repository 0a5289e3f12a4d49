#pragma once

#include "core/known/issue.hpp"
#include "core/support/regex.hpp"

namespace commtest::known {

// An entry of a file of version 1, as a record. No other code knows that form.
Issue migrate_entry(JsonFields& entry, RegexReader& regexes);

}  // namespace commtest::known
