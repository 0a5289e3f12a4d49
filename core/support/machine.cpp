#include "core/support/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

namespace commtest::machine {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

}  // namespace

std::string host_name() { return system_names().nodename; }

std::string cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const auto value = line.find(": ");
    if (line.starts_with("model name") && value != std::string::npos) return line.substr(value + 2);
  }
  return system_names().machine;
}

std::string kernel() {
  const utsname names = system_names();
  return fmt::format("{} {}", names.sysname, names.release);
}

std::string binding() {
  cpu_set_t allowed;
  const long online = sysconf(_SC_NPROCESSORS_ONLN);
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return "unknown";
  const int count = CPU_COUNT(&allowed);
  return count >= online ? "none" : fmt::format("{} of {} CPUs", count, online);
}

}  // namespace commtest::machine
