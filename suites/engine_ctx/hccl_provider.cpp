// Engine contexts on the vendor's HCCL, one device for each rank.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <functional>
#include <optional>
#include <utility>

#include "core/harness/suite_options.hpp"
#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"
#include "suites/engine_ctx/hccl_library.hpp"
#include "suites/engine_ctx/options.hpp"
#include "suites/engine_ctx/provider.hpp"

namespace commtest::suites::engine_ctx {
namespace {

using harness::Context;
using Kind = Unavailable::Kind;

constexpr int kAclAlreadyInitialised = 100002;
constexpr int kAclDeviceToHost = 2;

// Collective. The text of the lowest rank that offers one.
std::optional<std::string> first_offer(Context& t, const std::optional<std::string>& offer) {
  int root = offer ? t.rank() : t.size();
  SETUP_MPI(t, PMPI_Allreduce(MPI_IN_PLACE, &root, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD));
  if (root == t.size()) return std::nullopt;
  std::string text = offer.value_or("");
  int length = static_cast<int>(text.size());
  SETUP_MPI(t, PMPI_Bcast(&length, 1, MPI_INT, root, MPI_COMM_WORLD));
  text.resize(length);
  SETUP_MPI(t, PMPI_Bcast(text.data(), length, MPI_CHAR, root, MPI_COMM_WORLD));
  return text;
}

// Collective. Runs a step of the set-up; if it throws on any rank, the lowest such rank's cause is
// thrown on all, so that none goes on to wait for it inside HCCL.
void together(Context& t, const std::function<void()>& step) {
  std::optional<std::string> mine;  // the kind as one digit, then the reason
  try {
    step();
  } catch (const Unavailable& cause) {
    mine = fmt::format("{}on rank {}: {}", static_cast<int>(cause.kind), t.rank(), cause.what());
  }
  if (const auto first = first_offer(t, mine)) {
    throw Unavailable(static_cast<Kind>(first->front() - '0'), first->substr(1));
  }
}

// Collective. The table that the driver validated, from any rank that can read it.
std::string validated_table(Context& t) {
  const auto& settings = t.settings();
  const auto options = harness::options_of<Options>(settings);
  if (options.table_fingerprint.empty()) throw Unavailable(Kind::skip, options.table_refusal);
  auto text = read_table(settings.table->path);
  if (text && fingerprint_of(*text) != options.table_fingerprint) text.reset();
  if (auto shared = first_offer(t, text)) return std::move(*shared);
  throw Unavailable(Kind::skip,
                    fmt::format("no rank finds the validated rank table at {}; put it there on one "
                                "of the job's hosts",
                                settings.table->path));
}

void require(const char* call, int acl_error) {
  if (acl_error != 0) throw Unavailable(Kind::error, fmt::format("{} gave {}", call, acl_error));
}

void require(const char* call, Result result) {
  if (result != Result::success) {
    throw Unavailable(Kind::error, fmt::format("{} gave {}", call, name(result)));
  }
}

// A private copy of the validated table on this host, for as long as HCCL reads it.
class TableFile {
 public:
  explicit TableFile(const std::string& text) {
    std::error_code no_folder;
    path_ = std::filesystem::temp_directory_path(no_folder) / "commtest-ranktable-XXXXXX.json";
    const Descriptor file(mkstemps(path_.data(), static_cast<int>(std::strlen(".json"))));
    if (file && write_all(file.get(), text)) return;
    const std::string cause = std::strerror(errno);
    if (file) unlink(path_.c_str());
    throw Unavailable(Kind::error, fmt::format("cannot write {}: {}", path_, cause));
  }
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile() { unlink(path_.c_str()); }

  const char* path() const { return path_.c_str(); }

 private:
  std::string path_;
};

int physical_device(const harness::TableLayout& table, int rank) {
  for (const auto& server : table.servers) {
    const auto found = std::ranges::find(server.ranks, rank);
    if (found == server.ranks.end()) continue;
    const int device = server.devices.at(found - server.ranks.begin());
    if (device >= 0) return device;
  }
  throw Unavailable(Kind::skip, "the rank table gives this rank no device; use one that does");
}

class HcclProvider final : public Provider {
 public:
  // Collective. The destructor undoes as much of it as succeeded.
  void open(Context& t) {
    const auto& settings = t.settings();
    has_table_ = settings.table.has_value();
    const std::string table = has_table_ ? validated_table(t) : "";
    // Without it, HCCL 9.0.0 on Ascend 950 answers every context call with success and does
    // nothing.
    setenv("HCCL_INDEPENDENT_OP", "1", 0);
    together(t, [&] { hccl_ = load_hccl(harness::options_of<Options>(settings).library_folder); });
    mpi::Comm host;
    SETUP_MPI(t, PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                                      host.address()));
    together(t, [&] { take_device(t, mpi::rank_in(host)); });
    if (has_table_) {
      init_from_table(t, table);
    } else {
      init_from_job(t, first_);
    }
  }

  ~HcclProvider() override {
    for (EngineComm comm : {second_, first_}) {
      if (comm != nullptr) hccl_.HcclCommDestroy(comm);
    }
    if (device_) hccl_.aclrtResetDevice(*device_);
    if (owns_runtime_) hccl_.aclFinalize();
  }

  EngineComm communicator() override { return first_; }

  EngineComm second_communicator(Context& t) override {
    try {
      if (second_ == nullptr) init_from_job(t, second_);
    } catch (const Unavailable& cause) {
      t.error("a second HCCL communicator", {ProblemKind::setup, cause.what()});
    }
    return second_;
  }

  Place place(Context& t, EngineComm comm) override {
    Place found;
    t.equal("HcclGetRankId", name(hccl_.HcclGetRankId(comm, &found.rank)), name(Result::success));
    t.equal("HcclGetRankSize", name(hccl_.HcclGetRankSize(comm, &found.size)),
            name(Result::success));
    return found;
  }

  Result create(EngineComm comm, const char* tag, Engine engine, std::uint64_t size,
                void** ctx) override {
    return hccl_.HcclEngineCtxCreate(comm, tag, engine, size, ctx);
  }

  Result get(EngineComm comm, const char* tag, Engine engine, void** ctx,
             std::uint64_t* size) override {
    return hccl_.HcclEngineCtxGet(comm, tag, engine, ctx, size);
  }

  Result copy(EngineComm comm, Engine engine, const char* tag, const void* source,
              std::uint64_t size, std::uint64_t offset) override {
    return hccl_.HcclEngineCtxCopy(comm, engine, tag, source, size, offset);
  }

  Result destroy(EngineComm comm, const char* tag, Engine engine) override {
    return hccl_.HcclEngineCtxDestroy(comm, tag, engine);
  }

  // The runtime keeps a current device for each thread.
  void enter_thread() override { hccl_.aclrtSetDevice(*device_); }

  void read_device(Context& t, std::span<std::uint8_t> into, const void* ctx) override {
    t.entering("aclrtMemcpy");
    const int error =
        hccl_.aclrtMemcpy(into.data(), into.size(), ctx, into.size(), kAclDeviceToHost);
    t.equal("aclrtMemcpy from a device context", error, 0);
  }

  bool has_destroy() const override { return hccl_.HcclEngineCtxDestroy != nullptr; }
  bool checks_copy_range() const override { return false; }

  std::string description() const override {
    const char* chip = hccl_.aclrtGetSocName != nullptr ? hccl_.aclrtGetSocName() : nullptr;
    return fmt::format("hccl ({}, {}), on a communicator from the {}", hccl_.path,
                       chip != nullptr ? chip : "unknown chip", has_table_ ? "rank table" : "job");
  }

 private:
  void take_device(Context& t, int rank_on_host) {
    t.entering("aclInit");
    const int error = hccl_.aclInit(nullptr);
    if (error != kAclAlreadyInitialised) require("aclInit", error);
    owns_runtime_ = error == 0;
    const int device = has_table_ ? device_by_table(t) : device_by_position(rank_on_host);
    t.entering("aclrtSetDevice");
    require("aclrtSetDevice", hccl_.aclrtSetDevice(device));
    device_ = device;
  }

  // The table has physical ids, which differ from the process's own in a container.
  int device_by_table(Context& t) const {
    const int physical = physical_device(*t.settings().table, t.rank());
    std::int32_t device = physical;
    if (hccl_.aclrtGetUserDevIdByPhyDevId != nullptr) {
      require("aclrtGetUserDevIdByPhyDevId", hccl_.aclrtGetUserDevIdByPhyDevId(physical, &device));
    } else if (hccl_.aclrtGetLogicDevIdByPhyDevId != nullptr) {
      require("aclrtGetLogicDevIdByPhyDevId",
              hccl_.aclrtGetLogicDevIdByPhyDevId(physical, &device));
    }
    return device;
  }

  int device_by_position(int rank_on_host) const {
    std::uint32_t count = 0;
    require("aclrtGetDeviceCount", hccl_.aclrtGetDeviceCount(&count));
    if (std::cmp_less(rank_on_host, count)) return rank_on_host;
    throw Unavailable(Kind::skip, fmt::format("its host has {}; run at most one rank for each",
                                              counted(count, "device")));
  }

  void init_from_table(Context& t, const std::string& table) {
    std::optional<TableFile> file;
    together(t, [&] { file.emplace(table); });
    together(t, [&] {
      EngineComm comm = nullptr;
      t.entering("HcclCommInitClusterInfo");
      require("HcclCommInitClusterInfo",
              hccl_.HcclCommInitClusterInfo(file->path(), t.rank(), &comm));
      first_ = comm;
    });
  }

  void init_from_job(Context& t, EngineComm& made) {
    RootInfo root{};
    together(t, [&] {
      t.entering("HcclGetRootInfo");
      if (t.rank() == 0) require("HcclGetRootInfo", hccl_.HcclGetRootInfo(&root));
    });
    SETUP_MPI(t, PMPI_Bcast(root.data(), root.size(), MPI_CHAR, 0, MPI_COMM_WORLD));
    together(t, [&] {
      EngineComm comm = nullptr;
      t.entering("HcclCommInitRootInfo");
      require("HcclCommInitRootInfo", hccl_.HcclCommInitRootInfo(t.size(), &root, t.rank(), &comm));
      made = comm;
    });
  }

  HcclLibrary hccl_{};
  bool has_table_ = false;
  bool owns_runtime_ = false;
  std::optional<int> device_;
  EngineComm first_ = nullptr;
  EngineComm second_ = nullptr;
};

}  // namespace

std::unique_ptr<Provider> open_hccl(Context& t) {
  auto provider = std::make_unique<HcclProvider>();
  provider->open(t);
  return provider;
}

}  // namespace commtest::suites::engine_ctx
