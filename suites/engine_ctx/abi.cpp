#include "suites/engine_ctx/abi.hpp"

#include <fmt/format.h>

namespace commtest::suites::engine_ctx {

std::string name(Result result) {
  constexpr std::array kErrors = {"PARA",         "PTR",
                                  "MEMORY",       "INTERNAL",
                                  "NOT_SUPPORT",  "NOT_FOUND",
                                  "UNAVAIL",      "SYSCALL",
                                  "TIMEOUT",      "OPEN_FILE_FAILURE",
                                  "TCP_CONNECT",  "ROCE_CONNECT",
                                  "TCP_TRANSFER", "ROCE_TRANSFER",
                                  "RUNTIME",      "DRV",
                                  "PROFILING",    "CCE",
                                  "NETWORK",      "AGAIN",
                                  "REMOTE",       "SUSPENDING",
                                  "OPRETRY_FAIL", "OOM"};
  const int code = static_cast<int>(result);
  if (code == 0) return "HCCL_SUCCESS";
  if (code < 0 || code > std::ssize(kErrors)) return fmt::format("HcclResult {}", code);
  return fmt::format("HCCL_E_{}", kErrors.at(code - 1));
}

std::string name(Engine engine) {
  constexpr std::array kNames = {"CPU", "CPU_TS", "AICPU", "AICPU_TS", "AIV", "CCU"};
  if (engine == Engine::reserved) return "RESERVED";
  const int value = static_cast<int>(engine);
  return is_valid(engine) ? kNames.at(value) : std::to_string(value);
}

}  // namespace commtest::suites::engine_ctx
