#pragma once

// A stand-in for HCCL and the Ascend runtime. It shares no header with the suite, so that a mistake
// in the suite's idea of the ABI does not cancel out, and it opens no connection. Its variables:
//   HCCL_STANDIN_PROFILE  8.5.0, 9.0.0-a2, 9.0.0-a5 or 9.1.0-a5
//   HCCL_STANDIN_DEFECT   one misbehaviour
//   HCCL_STANDIN_DEVICES  how many devices a host has; 8 by default
//   HCCL_STANDIN_FIRST    the physical id of device 0, as in a container; 0 by default
//   HCCL_STANDIN_LOG      a file that gets a line for each set-up and tear-down call

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace standin {

enum : int { kSuccess = 0, kPara = 1, kPtr = 2, kInternal = 4, kNotFound = 6, kUnavail = 7 };

struct Block {
  char* address;
  std::uint64_t size;
};

using Blocks = std::map<std::pair<std::string, int>, Block>;

struct Comm {
  std::uint32_t rank;
  std::uint32_t size;
  std::mutex mutex;
  Blocks blocks;
};

std::string variable(const char* name, const char* fallback = "");
bool profile(std::string_view name);
bool defect(std::string_view name);
void log(const std::string& line);

// What the real library would punish with a hang or with corrupt memory.
[[noreturn]] void abuse(const char* what);

bool thread_has_device();

}  // namespace standin

extern "C" {
int aclrtMalloc(void** address, std::size_t size, int policy);
int aclrtFree(void* address);
int aclrtMemcpy(void* to, std::size_t room, const void* from, std::size_t size, int kind);
}
