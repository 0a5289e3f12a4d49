// The four engine-context calls, as each profile has them, and their defects.
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <cstring>

#include "standin.hpp"

using namespace standin;

namespace {

enum : int { kCpu, kCpuTs, kAicpu, kAicpuTs, kAiv, kCcu };

constexpr std::size_t kMaxTag = 255;
constexpr bool kIsVersion8 = STANDIN_MAJOR == 8;

bool on_host(int engine) { return engine == kCpu || engine == kCpuTs || engine == kCcu; }

bool is_gated() { return profile("9.0.0-a5") && variable("HCCL_INDEPENDENT_OP").empty(); }

int missing() { return profile("9.1.0-a5") ? kNotFound : kPara; }

int check_tag(const char* tag) {
  if (tag == nullptr) return kIsVersion8 ? kPtr : kSuccess;
  const std::size_t limit = defect("tag-limit-254") ? 254 : defect("tag-limit-256") ? 256 : kMaxTag;
  return std::strlen(tag) > limit ? kPara : kSuccess;
}

Blocks::key_type key_of(const char* tag, int engine) {
  std::string text = tag != nullptr ? tag : "";
  if (defect("tag-cut-to-128")) text = text.substr(0, 128);
  if (defect("aiv-is-aicpu-ts") && engine == kAiv) engine = kAicpuTs;
  return {text, engine};
}

Comm& state_of(void* comm) {
  static Comm shared;
  return defect("communicators-share") ? shared : *static_cast<Comm*>(comm);
}

char* allocate(int engine, std::uint64_t size) {
  void* address = nullptr;
  if (!on_host(engine)) {
    aclrtMalloc(&address, size, 0);
    return static_cast<char*>(address);
  }
  address = std::malloc(size);
  std::memset(address, defect("ccu-not-zeroed") && engine == kCcu ? 1 : 0, size);
  return static_cast<char*>(address);
}

// Lets go of the lock until a second thread is here too, so that the race is sure to show. A caller
// that stays alone goes on after a moment.
void wait_for_a_rival(std::unique_lock<std::mutex>& lock) {
  static std::condition_variable arrived;
  static int arrivals = 0;
  const int mine = ++arrivals;
  arrived.notify_all();
  arrived.wait_for(lock, std::chrono::milliseconds(20), [&] { return arrivals > mine; });
}

}  // namespace

extern "C" {

int HcclEngineCtxCreate(void* comm, const char* tag, int engine, std::uint64_t size, void** ctx) {
  if (is_gated()) return kSuccess;
  if (comm == nullptr) return kPtr;
  if (ctx == nullptr) return defect("null-output-gives-para") ? kPara : kPtr;
  if (const int code = check_tag(tag)) return code;
  if (size == 0) return kPara;
  Comm& state = state_of(comm);
  std::unique_lock lock(state.mutex);
  const auto key = key_of(tag, engine);
  if (const auto old = state.blocks.find(key); old != state.blocks.end()) {
    if (defect("duplicate-updates-size")) old->second.size = size;
    return kPara;
  }
  const int lowest = defect("reserved-engine-accepted") ? -1 : kCpu;
  if (engine < lowest || engine > (kIsVersion8 ? kAicpuTs : kCcu)) return kPara;
  if (defect("create-is-not-atomic")) wait_for_a_rival(lock);
  char* address = allocate(engine, size);
  if (address == nullptr) return kInternal;
  state.blocks[key] = {address, size};
  *ctx = address;
  return kSuccess;
}

int HcclEngineCtxGet(void* comm, const char* tag, int engine, void** ctx, std::uint64_t* size) {
  if (is_gated()) return kSuccess;
  if (comm == nullptr || ctx == nullptr || size == nullptr) return kPtr;
  if (const int code = check_tag(tag)) return code;
  Comm& state = state_of(comm);
  const std::scoped_lock lock(state.mutex);
  const auto found = state.blocks.find(key_of(tag, engine));
  if (found == state.blocks.end()) {
    if (defect("failed-get-clears-output")) *ctx = nullptr;
    return missing();
  }
  *ctx = found->second.address;
  *size = found->second.size;
  if (defect("device-size-rounded") && !on_host(engine)) *size = (*size + 31) / 32 * 32;
  return kSuccess;
}

int HcclEngineCtxCopy(void* comm, int engine, const char* tag, const void* source,
                      std::uint64_t size, std::uint64_t offset) {
  if (comm == nullptr || source == nullptr) return kPtr;
  if (const int code = check_tag(tag)) return code;
  if (size == 0) return kPara;
  Comm& state = state_of(comm);
  const std::scoped_lock lock(state.mutex);
  const auto found = state.blocks.find(key_of(tag, engine));
  if (found == state.blocks.end()) return missing();
  if (offset + size > found->second.size) {
    if (profile("9.1.0-a5")) return kPara;
    abuse("HcclEngineCtxCopy overran a context");
  }
  if (defect("device-offset-is-16-bits") && !on_host(engine)) offset &= 0xffff;
  if (defect("last-rank-copies-one-less") && state.rank == state.size - 1 && size > 1) --size;
  char* to = found->second.address + offset;
  if (!on_host(engine)) return aclrtMemcpy(to, size, source, size, 1) == 0 ? kSuccess : kInternal;
  std::memcpy(to, source, size);
  return kSuccess;
}

#if STANDIN_MAJOR > 8
int HcclEngineCtxDestroy(void* comm, const char* tag, int engine) {
  if (comm == nullptr) return kPtr;
  if (const int code = check_tag(tag)) return code;
  Comm& state = state_of(comm);
  const std::scoped_lock lock(state.mutex);
  const auto key = key_of(tag, engine);
  const auto block = state.blocks.extract(key);
  if (!block) return defect("destroy-of-nothing-succeeds") ? kSuccess : kPara;
  if (defect("destroy-takes-all-engines")) {
    std::erase_if(state.blocks, [&](const auto& other) { return other.first.first == key.first; });
  }
  if (!on_host(engine)) return aclrtFree(block.mapped().address);
  std::free(block.mapped().address);
  return kSuccess;
}
#endif
}
