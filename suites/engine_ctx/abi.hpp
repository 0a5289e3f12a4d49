#pragma once

#include <array>
#include <cstddef>
#include <string>

// The constants of HCCL's engine-context interface, as in its header hccl/hccl_res.h.
namespace commtest::suites::engine_ctx {

using EngineComm = void*;  // HcclComm

// HcclResult has more values; these are the ones that the context calls are known to give.
enum class Result : int { success = 0, para = 1, ptr = 2, memory = 3, internal = 4, not_found = 6 };

enum class Engine : int { reserved = -1, cpu, cpu_ts, aicpu, aicpu_ts, aiv, ccu };

inline constexpr std::array kEngines = {Engine::cpu,      Engine::cpu_ts, Engine::aicpu,
                                        Engine::aicpu_ts, Engine::aiv,    Engine::ccu};

constexpr std::size_t kMaxTagLength = 255;  // not counting the terminator

constexpr bool is_valid(Engine engine) { return engine >= Engine::cpu && engine <= Engine::ccu; }

// Host memory starts as zeros and can be read directly; device memory neither.
constexpr bool on_host(Engine engine) {
  return engine == Engine::cpu || engine == Engine::cpu_ts || engine == Engine::ccu;
}

std::string name(Result result);  // "HCCL_E_PARA"
std::string name(Engine engine);  // "AICPU_TS"

}  // namespace commtest::suites::engine_ctx
