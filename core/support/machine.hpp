#pragma once

#include <map>
#include <string>
#include <vector>

// Facts about the host and the process that asks.
namespace commtest::machine {

std::string host_name();
std::string cpu_model();
std::string kernel();
int cores();  // logical ones that are online
long long memory_mib();
long long available_memory_mib();  // without swapping, and within this process's control group

struct Interface {
  int mtu = 0;
  int mbits_per_s = 0;  // 0 if it does not say
};

// Those that are up, by name, but for the loopback.
std::map<std::string, Interface> interfaces();

int socket_of(int cpu);

// Keeps the calling thread on one CPU at a time, and then lets it go where it could before.
class CpuBinding {
 public:
  CpuBinding();
  CpuBinding(const CpuBinding&) = delete;
  CpuBinding& operator=(const CpuBinding&) = delete;
  ~CpuBinding();

  // All that the system lets this process have, whatever its launcher chose, socket by socket.
  const std::vector<int>& cpus() const { return cpus_; }
  void bind_to(int cpu) const;

 private:
  std::vector<int> before_;
  std::vector<int> cpus_;
};

// "none" if the process may use every CPU, otherwise as in "2 of 64 CPUs".
std::string binding();

}  // namespace commtest::machine
