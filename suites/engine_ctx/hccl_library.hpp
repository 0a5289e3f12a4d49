#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "suites/engine_ctx/abi.hpp"

namespace commtest::suites::engine_ctx {

using RootInfo = std::array<char, 4108>;  // HcclRootInfo

// The vendor's functions, found at run time. Those marked optional may be null.
struct HcclLibrary {
  std::string path;  // of the library that has the context calls

  int (*aclInit)(const char* config);
  int (*aclFinalize)();
  int (*aclrtGetDeviceCount)(std::uint32_t* count);
  int (*aclrtSetDevice)(std::int32_t device);
  int (*aclrtResetDevice)(std::int32_t device);
  int (*aclrtMemcpy)(void* to, std::size_t room, const void* from, std::size_t size, int kind);
  const char* (*aclrtGetSocName)();                                               // optional
  int (*aclrtGetUserDevIdByPhyDevId)(std::int32_t physical, std::int32_t* user);  // from 9.1.0
  // From 8.5.0. Despite its name it gives the same user id.
  int (*aclrtGetLogicDevIdByPhyDevId)(std::int32_t physical, std::int32_t* user);

  Result (*HcclCommInitClusterInfo)(const char* path, std::uint32_t rank, EngineComm* comm);
  Result (*HcclGetRootInfo)(RootInfo* info);
  Result (*HcclCommInitRootInfo)(std::uint32_t ranks, const RootInfo* info, std::uint32_t rank,
                                 EngineComm* comm);
  Result (*HcclCommDestroy)(EngineComm comm);
  Result (*HcclGetRankId)(EngineComm comm, std::uint32_t* rank);
  Result (*HcclGetRankSize)(EngineComm comm, std::uint32_t* size);

  Result (*HcclEngineCtxCreate)(EngineComm, const char* tag, Engine, std::uint64_t size,
                                void** ctx);
  Result (*HcclEngineCtxGet)(EngineComm, const char* tag, Engine, void** ctx, std::uint64_t* size);
  Result (*HcclEngineCtxCopy)(EngineComm, Engine, const char* tag, const void* source,
                              std::uint64_t size, std::uint64_t offset);
  Result (*HcclEngineCtxDestroy)(EngineComm, const char* tag, Engine);  // optional
};

// Loads from `folder` or its lib64; if that is empty, from under ASCEND_HOME_PATH; without that,
// from where the dynamic loader looks. The libraries stay loaded. Throws Unavailable, which names
// every path that was tried.
HcclLibrary load_hccl(const std::string& folder);

}  // namespace commtest::suites::engine_ctx
