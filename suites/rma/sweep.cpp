#include "suites/rma/sweep.hpp"

#include <array>
#include <optional>

#include "core/mpi/checks.hpp"
#include "core/mpi/comms.hpp"
#include "core/mpi/library.hpp"
#include "suites/rma/exchange.hpp"

namespace commtest::suites::rma {
namespace {

constexpr std::array kSwappedTypes = {"MPI_INT", "MPI_INT64_T", "MPI_SHORT", "MPI_BYTE"};
constexpr std::array kFetchedTypes = {"MPI_INT",    "MPI_INT64_T", "MPI_SHORT",
                                      "MPI_DOUBLE", "MPI_FLOAT",   "MPI_BYTE"};

// Collective. A library sets such a rank up without shared memory.
bool has_rank_alone_on_host(harness::Context& t, MPI_Comm comm) {
  mpi::Comm host;
  SETUP_MPI(t, PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, host.address()));
  int is_alone = mpi::size_of(host) == 1 && mpi::size_of(comm) > 1 ? 1 : 0;
  SETUP_MPI(t, PMPI_Allreduce(MPI_IN_PLACE, &is_alone, 1, MPI_INT, MPI_MAX, comm));
  return is_alone != 0;
}

}  // namespace

WindowSweep::WindowSweep(harness::Context& t, const Communicator& comm, std::string name,
                         Flavour flavour)
    : Sweep(t, comm, std::move(name), 1 + static_cast<int>(flavour)),
      plan_{flavour},
      has_large_counts_(mpi::has_symbol("MPI_Put_c")) {}

StagedWindow WindowSweep::make_window(Stage& stage, const WindowPlan& plan) const {
  return {stage, plan, comm(), groups().rank_of(context().rank()), size_of(groups().local)};
}

void WindowSweep::on_one_window(std::int64_t bytes, int unit, const std::function<void()>& body) {
  plan_ = {plan_.flavour, bytes, unit};
  LiveStage stage(context());
  const StagedWindow window = make_window(stage, plan_);
  window_ = &window;
  body();
  window_ = nullptr;
  window.free();
}

bool WindowSweep::synchronise(Trial& trial, const Synchronisation& sync) {
  if (trial.function->has_request && !sync.is_passive()) return false;
  trial.sync = &sync;
  trial.waits_late = trial.function->has_request && random().one_in(4);
  return true;
}

Trial WindowSweep::draw(const Function& function, const Description& origin,
                        const Description& target) {
  Trial trial = {&function, nullptr, plan_, origin, target, random().one_in(2) ? origin : target};
  if (!function.takes_counts()) {
    const char* const type = function.takes_op() ? any_of(kFetchedTypes) : any_of(kSwappedTypes);
    trial.origin = trial.target = trial.result = {&model_of(type), 1};
  }
  while (!synchronise(trial, any_of(synchronisations())) || trial.sync->skips_checks()) {
  }
  if (function.takes_op() && !sole_basic(*trial.target.type)->is(kCharacter) && !random().one_in(3))
    trial.update = Update::combine;
  if (function.verb == Verb::get || (function.fetches() && random().one_in(4)))
    trial.update = Update::keep;
  if (random().one_in(2)) trial.pattern = static_cast<Pattern>(random().below(kPatterns));
  trial.large_count = random().one_in(3) && function.takes_counts() && has_large_counts_;
  trial.nulls = random().one_in(2) &&
                (trial.bytes() == 0 || (function.takes_op() && trial.update == Update::keep));
  trial.frees_early = random().one_in(3) && (trial.origin.type->recipe.constructor != nullptr ||
                                             trial.target.type->recipe.constructor != nullptr);
  trial.serial = next_serial();
  return trial;
}

Trial WindowSweep::draw(const Function& function, const Typing& typing, Amount amount) {
  const std::int64_t units = amount.in(typing);
  Description origin = typing.send.describe(units, true);
  Description target = typing.receive.describe(units, true);
  if (function.is_atomic() && sole_basic(*target.type) == nullptr)
    return draw(function, any_of(typings()), amount);
  if (random().one_in(2)) std::swap(origin, target);
  return draw(function, origin, target);
}

void WindowSweep::run(Trial trial) {
  constexpr std::int64_t kMostLead = 200;
  trial.place_after(random().one_in(4) ? 0 : random().below(kMostLead));
  if (trial.end() > plan_.bytes) trial.pattern = Pattern::ring;
  if (trial.end() > plan_.bytes) throw std::logic_error("a trial does not fit into its window");
  if (random().one_in(4)) trial.place_at_end();
  // MPI_MODE_NOCHECK changes how a library keeps its books, and no trial may depend on another.
  // What such an epoch leaves behind has cases of its own.
  if (trial.sync->skips_checks()) {
    run_on_own_window(trial);
  } else {
    run_as_placed(trial);
  }
}

void WindowSweep::run_as_placed(const Trial& trial) {
  if (const auto stage = begin(trial.key())) perform(*stage, trial, *window_);
}

void WindowSweep::run_on_own_window(const Trial& trial) {
  const auto stage = begin(trial.key());
  if (!stage) return;
  const StagedWindow window = make_window(*stage, trial.window);
  perform(*stage, trial, window);
  window.free();
}

void sweep_on(harness::Context& t, Flavour flavour, const CommShape& shape,
              const std::function<void(WindowSweep&)>& body) {
  with_communicator(t, shape, [&](Communicator comm) {
    WindowMaker maker(t, flavour, comm.comm);
    int refusal = maker.refusal();
    SETUP_MPI(t, PMPI_Allreduce(MPI_IN_PLACE, &refusal, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD));
    if (refusal != MPI_SUCCESS) {
      t.unsupported(fmt::format("{} gives {} on {}", constructor_name(flavour),
                                mpi::class_name(refusal), shape.name));
    }
    if (const int size = mpi::size_of(maker.comm()); size < size_of(comm.local)) {
      const int me = t.rank();
      comm = {maker.comm(), Ranks(size)};
      SETUP_MPI(t, PMPI_Allgather(&me, 1, MPI_INT, comm.local.data(), 1, MPI_INT, comm.comm));
    }
    std::optional<harness::Context::Scope> placement;
    if (has_rank_alone_on_host(t, comm.comm)) {
      placement.emplace(t, "with a rank alone on its host",
                        harness::Arguments{{"placement", "a rank alone on its host"}});
    }
    WindowSweep sweep(t, comm, shape.name, flavour);
    body(sweep);
  });
}

}  // namespace commtest::suites::rma
