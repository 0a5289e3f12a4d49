// Making and destroying HCCL communicators.
#include <algorithm>
#include <fstream>
#include <iterator>

#include "standin.hpp"

using namespace standin;

namespace {

constexpr std::size_t kRootInfoBytes = 4108;
constexpr char kRootInfoFill = 'R';

std::uint32_t occurrences(const std::string& text, std::string_view word) {
  std::uint32_t count = 0;
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

int make(std::uint32_t rank, std::uint32_t size, void** comm) {
  if (!thread_has_device()) return kUnavail;
  if (rank >= size) return kPara;
  if (defect("init-fails-on-rank-1") && rank == 1) return kUnavail;
  *comm = new Comm{defect("ranks-reversed") ? size - 1 - rank : rank, size};
  return kSuccess;
}

}  // namespace

extern "C" {

int HcclCommInitClusterInfo(const char* path, std::uint32_t rank, void** comm) {
  static bool done = false;
  log("HcclCommInitClusterInfo");
  if (std::exchange(done, true)) return kUnavail;
  std::ifstream file(path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  if (!text.starts_with('{')) return kPara;
  if (occurrences(text, "\"completed\"") == 0) abuse("this table would block for 30 minutes");
  return make(rank, occurrences(text, "\"rank_id\""), comm);
}

int HcclGetRootInfo(char* info) {
  std::fill_n(info, kRootInfoBytes, kRootInfoFill);
  return kSuccess;
}

int HcclCommInitRootInfo(std::uint32_t size, const char* info, std::uint32_t rank, void** comm) {
  log("HcclCommInitRootInfo");
  if (std::count(info, info + kRootInfoBytes, kRootInfoFill) != kRootInfoBytes) return kPara;
  return make(rank, size, comm);
}

int HcclGetRankId(void* comm, std::uint32_t* rank) {
  *rank = static_cast<Comm*>(comm)->rank;
  return kSuccess;
}

int HcclGetRankSize(void* comm, std::uint32_t* size) {
  *size = static_cast<Comm*>(comm)->size;
  return kSuccess;
}

int HcclCommDestroy(void* comm) {
  log("HcclCommDestroy");
  delete static_cast<Comm*>(comm);
  return kSuccess;
}
}
