#include "suites/engine_ctx/provider.hpp"

#include <optional>

#include "core/harness/suite_options.hpp"
#include "core/mpi/checks.hpp"
#include "suites/engine_ctx/options.hpp"

namespace commtest::suites::engine_ctx {
namespace {

// MPI_Finalize deletes the attributes of MPI_COMM_SELF while MPI still works.
Provider* keep_until_finalize(harness::Context& t, std::unique_ptr<Provider> provider) {
  const auto close = [](MPI_Comm, int, void* value, void*) -> int {
    delete static_cast<Provider*>(value);
    return MPI_SUCCESS;
  };
  int keyval = MPI_KEYVAL_INVALID;
  SETUP_MPI(t, PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close, &keyval, nullptr));
  SETUP_MPI(t, PMPI_Comm_set_attr(MPI_COMM_SELF, keyval, provider.get()));
  PMPI_Comm_free_keyval(&keyval);
  return provider.release();
}

}  // namespace

Provider& chosen_provider(harness::Context& t) {
  static Provider* provider = nullptr;
  static std::optional<Unavailable> failure;
  if (provider == nullptr && !failure) {
    const bool hccl = harness::options_of<Options>(t.settings()).provider == ProviderKind::hccl;
    try {
      provider = keep_until_finalize(t, hccl ? open_hccl(t) : open_embedded(t));
    } catch (const Unavailable& cause) {
      failure = cause;
    }
  }
  if (provider != nullptr) return *provider;
  if (failure->kind == Unavailable::Kind::unsupported) t.unsupported(failure->what());
  if (failure->kind == Unavailable::Kind::skip) t.skip(failure->what());
  t.error("the hccl provider", {ProblemKind::setup, failure->what()});
}

}  // namespace commtest::suites::engine_ctx
