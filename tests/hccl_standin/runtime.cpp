// The Ascend runtime. Device addresses are pages that cannot be touched, as on a real host.
#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "standin.hpp"

namespace standin {
namespace {

constexpr int kInvalidParameter = 100000;
constexpr int kAlreadyInitialised = 100002;
constexpr int kNoContext = 107002;
constexpr int kHostToDevice = 1;
constexpr int kDeviceToHost = 2;

bool initialised = false;
thread_local bool has_device = false;
std::mutex memory_mutex;
std::map<const char*, std::vector<char>> device_memory;

int device_count() { return std::stoi(variable("HCCL_STANDIN_DEVICES", "8")); }

char* backing(const void* address, std::size_t size) {
  const auto* start = static_cast<const char*>(address);
  auto found = device_memory.upper_bound(start);
  if (found == device_memory.begin()) abuse("not a device address");
  auto& [base, bytes] = *--found;
  if (start - base + size > bytes.size()) abuse("a copy overran device memory");
  return bytes.data() + (start - base);
}

}  // namespace

std::string variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

bool profile(std::string_view name) { return variable("HCCL_STANDIN_PROFILE") == name; }
bool defect(std::string_view name) { return variable("HCCL_STANDIN_DEFECT") == name; }
bool thread_has_device() { return has_device; }

void log(const std::string& line) {
  std::ofstream(variable("HCCL_STANDIN_LOG"), std::ios::app) << line + "\n";
}

void abuse(const char* what) {
  std::fprintf(stderr, "HCCL stand-in: %s\n", what);
  std::abort();
}

}  // namespace standin

using namespace standin;

extern "C" {

int aclInit(const char* /*config*/) {
  log("aclInit");
  return std::exchange(initialised, true) ? kAlreadyInitialised : 0;
}

int aclFinalize() {
  log("aclFinalize");
  initialised = false;
  return 0;
}

int aclrtGetDeviceCount(std::uint32_t* count) {
  *count = device_count();
  return 0;
}

int aclrtGetLogicDevIdByPhyDevId(std::int32_t physical, std::int32_t* user) {
  *user = physical - std::stoi(variable("HCCL_STANDIN_FIRST", "0"));
  return *user >= 0 && *user < device_count() ? 0 : kInvalidParameter;
}

#if STANDIN_MAJOR >= 9
int aclrtGetUserDevIdByPhyDevId(std::int32_t physical, std::int32_t* user) {
  return aclrtGetLogicDevIdByPhyDevId(physical, user);
}
#endif

int aclrtSetDevice(std::int32_t device) {
  if (!initialised || device < 0 || device >= device_count()) return kInvalidParameter;
  log("aclrtSetDevice " + std::to_string(device));
  has_device = true;
  return 0;
}

int aclrtResetDevice(std::int32_t device) {
  log("aclrtResetDevice " + std::to_string(device));
  has_device = false;
  return 0;
}

const char* aclrtGetSocName() {
  return variable("HCCL_STANDIN_PROFILE").ends_with("a5") ? "Ascend950" : "Ascend910B3";
}

int aclrtMalloc(void** address, std::size_t size, int /*policy*/) {
  if (!has_device) return kNoContext;
  *address = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::scoped_lock lock(memory_mutex);
  device_memory[static_cast<char*>(*address)].assign(size, '\xcd');
  return 0;
}

int aclrtFree(void* address) {
  const std::scoped_lock lock(memory_mutex);
  const auto block = device_memory.extract(static_cast<char*>(address));
  if (!block) abuse("aclrtFree of what is not allocated");
  munmap(address, block.mapped().size());
  return 0;
}

int aclrtMemcpy(void* to, std::size_t room, const void* from, std::size_t size, int kind) {
  if (!has_device) return kNoContext;
  if (size > room || (kind != kHostToDevice && kind != kDeviceToHost)) return kInvalidParameter;
  const std::scoped_lock lock(memory_mutex);
  std::memcpy(kind == kHostToDevice ? backing(to, size) : to,
              kind == kDeviceToHost ? backing(from, size) : from, size);
  return 0;
}
}
