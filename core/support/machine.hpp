#pragma once

#include <string>

// Facts about the host and the process that asks.
namespace commtest::machine {

std::string host_name();
std::string cpu_model();
std::string kernel();

// "none" if the process may use every CPU, otherwise as in "2 of 64 CPUs".
std::string binding();

}  // namespace commtest::machine
