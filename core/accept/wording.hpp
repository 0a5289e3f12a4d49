#pragma once

#include <string>
#include <vector>

#include "core/accept/diagnosis.hpp"

namespace commtest::accept {

// "1250 MB/s", "8.31 us".
std::string amount(int figure, double value);

// "0.53%".
std::string percent(double share);

// "ok", "slow", "lossy", "unreachable" or "corrupt".
std::string_view name(Fault fault);

// One name for a host, two for a link.
std::vector<std::string> names_of(const std::vector<HostProfile>& hosts, Pair pair);

// "n1", "the link between n1 and n3".
std::string title_of(const std::vector<HostProfile>& hosts, Pair pair);

// The text of a job's trouble, with the most telling line of its output added to the first.
std::string with_cause_first(const std::string& trouble);

// What is wrong with a suspect, and what shows it.
std::string describe(const Suspect& suspect, const Evidence& evidence, const Diagnosis& diagnosis);

}  // namespace commtest::accept
