#pragma once

#include <map>
#include <string>

#include "core/nightly/night.hpp"
#include "core/tracking/judgement.hpp"

// Whether the library or the machine has slowed a benchmark down.
namespace commtest::nightly {

// By the evidence for it.
enum class Cause { base_is_as_fast, base_is_slower_too, not_the_host, not_the_hosts, unknown };

// For a benchmark that is slower than on the good nights.
Cause cause_of(const std::string& benchmark, const tracking::Judgement& judgement,
               const report::Report& tonight, const std::map<std::string, double>& usual_ratios);

const char* culprit(Cause cause);  // "library", "machine" or "unknown"
const char* explanation(Cause cause);

}  // namespace commtest::nightly
