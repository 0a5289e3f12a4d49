#include "core/support/machine.hpp"

#include <fmt/format.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <numeric>

#include "core/support/descriptor.hpp"

namespace commtest::machine {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::vector<int> allowed_cpus() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

void allow_cpus(const std::vector<int>& cpus) {
  cpu_set_t allowed{};
  for (const int cpu : cpus) CPU_SET(cpu, &allowed);
  sched_setaffinity(0, sizeof allowed, &allowed);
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

int cores() { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }

long long memory_mib() {
  std::string key;
  long long kib = 0;
  std::ifstream("/proc/meminfo") >> key >> kib;
  return kib / 1024;
}

// A scheduler sets its limit on the job's group, above that of the process.
long long available_memory_mib() {
  long long kib = 0;
  std::ifstream totals("/proc/meminfo");
  for (std::string word; totals >> word && word != "MemAvailable:";) continue;
  totals >> kib;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    for (std::string path = line.substr(line.find('/')); !path.empty();
         path.erase(path.rfind('/'))) {
      long long limit = 0;
      std::ifstream file(is_unified ? "/sys/fs/cgroup" + path + "/memory.max"
                                    : "/sys/fs/cgroup/memory" + path + "/memory.limit_in_bytes");
      if (file >> limit) kib = std::min(kib, limit / 1024);
    }
  }
  return kib / 1024;
}

// Unlike /sys, these calls answer for the network namespace of the caller.
std::map<std::string, Interface> interfaces() {
  std::map<std::string, Interface> found;
  const Descriptor handle(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  struct if_nameindex* const names = if_nameindex();
  for (const auto* entry = names; entry != nullptr && entry->if_name != nullptr; ++entry) {
    ifreq request{};
    std::strncpy(request.ifr_name, entry->if_name, IFNAMSIZ - 1);
    if (ioctl(handle.get(), SIOCGIFFLAGS, &request) != 0 ||
        (request.ifr_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING) {
      continue;
    }
    Interface& interface = found[entry->if_name];
    if (ioctl(handle.get(), SIOCGIFMTU, &request) == 0) interface.mtu = request.ifr_mtu;
    ethtool_cmd link{.cmd = ETHTOOL_GSET};
    request.ifr_data = reinterpret_cast<char*>(&link);
    if (ioctl(handle.get(), SIOCETHTOOL, &request) == 0)
      interface.mbits_per_s = std::max(0, static_cast<int>(ethtool_cmd_speed(&link)));
  }
  if (names != nullptr) if_freenameindex(names);
  return found;
}

int socket_of(int cpu) {
  int package = 0;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/physical_package_id", cpu)) >>
      package;
  return package;
}

CpuBinding::CpuBinding() : before_(allowed_cpus()), cpus_(CPU_SETSIZE) {
  std::iota(cpus_.begin(), cpus_.end(), 0);
  allow_cpus(cpus_);
  std::multimap<int, int> by_socket;
  for (const int cpu : allowed_cpus()) by_socket.emplace(socket_of(cpu), cpu);
  cpus_.clear();
  for (const auto& entry : by_socket) cpus_.push_back(entry.second);
}

CpuBinding::~CpuBinding() { allow_cpus(before_); }

void CpuBinding::bind_to(int cpu) const { allow_cpus({cpu}); }

std::string binding() {
  cpu_set_t allowed;
  const int online = cores();
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return "unknown";
  const int count = CPU_COUNT(&allowed);
  return count >= online ? "none" : fmt::format("{} of {} CPUs", count, online);
}

}  // namespace commtest::machine
