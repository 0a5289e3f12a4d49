#include "suites/rma/exchange.hpp"

#include <algorithm>

#include "suites/rma/model.hpp"

namespace commtest::suites::rma {
namespace {

using namespace operand;

constexpr CType kGroupHandle = {"MPI_Group", sizeof(MPI_Group)};

// One call of this rank, with its buffers.
struct Transfer {
  struct Side {
    Operand buffer;
    Blocks after;
  };

  Access access;
  Variable request;
  std::vector<Side> sides;
  bool is_pending = false;  // the call has succeeded, and its buffers are still to be checked
};

class Exchange {
 public:
  Exchange(Stage& stage, const Trial& trial, const StagedWindow& window)
      : stage_(stage), trial_(trial), sync_(*trial.sync), window_(window), win_(window.handle()) {
    for (const Access& access : trial.accesses(window.rank(), window.size())) {
      if (access.target == window.rank()) incoming_.push_back(access);
      if (access.origin == window.rank())
        transfers_.push_back({access, {kRequest, fmt::format("request{}", transfers_.size() + 1)}});
    }
  }

  void with_fences();
  void with_post_and_start();
  void with_locks();

 private:
  void fill_window();
  void check_window();

  Operand add_side(Transfer& transfer, const char* name, const Description& layout,
                   const Block& data, bool is_input);
  void issue(Transfer& transfer);
  void issue_all();
  void complete(Transfer& transfer);
  void complete_all();

  void synchronise(const char* function, Operands operands = {});
  void synchronise_with(const char* function, Numbers ranks, const Operand& assertion);
  void barrier() { stage_.invoke(Stage::Role::signal, "MPI_Barrier", {window_.comm()}); }
  void lock_own_memory();
  void lock_each_in_turn();
  void lock_all_at_once();
  void flush();

  Operand if_asserting(const Operand& assertion) const {
    return sync_.asserts ? assertion : number(0);
  }
  bool only_reads() const { return trial_.function->verb == Verb::get; }

  Stage& stage_;
  const Trial& trial_;
  const Synchronisation& sync_;
  const StagedWindow& window_;
  Operand win_;
  Operand exposed_;
  std::vector<Access> incoming_;
  std::vector<Transfer> transfers_;
  bool has_own_access_failed_ = false;  // to this rank's own window
};

void Exchange::fill_window() {
  exposed_ = stage_.buffer_at("window", window_.memory(), window_.bytes());
  stage_.load(exposed_, window_before(trial_, incoming_));
}

// A call that was refused has had its blame.
void Exchange::check_window() {
  if (!has_own_access_failed_) stage_.expect_blocks(exposed_, window_after(trial_, incoming_));
}

Operand Exchange::add_side(Transfer& transfer, const char* name, const Description& layout,
                           const Block& data, bool is_input) {
  if (trial_.nulls && layout.count == 0) return null();
  const auto index = &transfer - transfers_.data();
  const std::string numbered = index == 0 ? name : fmt::format("{}{}", name, index + 1);
  Operand buffer = stage_.buffer(numbered.c_str(), {elements_of(*layout.type, layout.count)},
                                 is_input ? kFiller : kBlank);
  if (is_input) stage_.load(buffer, {data});
  transfer.sides.push_back({buffer, is_input || !trial_.to_null ? Blocks{data} : Blocks()});
  return buffer;
}

void Exchange::issue(Transfer& transfer) {
  const Function& function = *trial_.function;
  const Access& access = transfer.access;
  const Block new_data = brought(trial_, access, trial_.origin);
  Operands operands;
  const auto describe = [&](const Description& layout, const char* count, const char* type) {
    if (!function.takes_counts()) return;
    operands.push_back(number(layout.count).as(count));
    operands.push_back(stage_.type(*layout.type).as(type));
  };

  if (trial_.nulls && function.takes_op() && trial_.update == Update::keep) {
    operands = {null()};
    if (function.takes_counts())
      operands = {null(), number(0), COMMTEST_CONSTANT(MPI_DATATYPE_NULL).as("origin_datatype")};
  } else {
    operands = {add_side(transfer, "origin", trial_.origin,
                         only_reads() ? found(trial_, access, trial_.origin) : new_data,
                         !only_reads())};
    describe(trial_.origin, "origin_count", "origin_datatype");
  }
  if (function.verb == Verb::compare_and_swap) {
    Block compared = found(trial_, access, trial_.origin);
    // The stream has no two equal bytes in a row.
    if (trial_.update == Update::keep) ++compared.seed;
    operands.push_back(add_side(transfer, "compare", trial_.origin, compared, true));
  }
  if (function.fetches()) {
    operands.push_back(
        add_side(transfer, "result", trial_.result, found(trial_, access, trial_.result), false));
    describe(trial_.result, "result_count", "result_datatype");
  }
  if (!function.takes_counts()) operands.push_back(stage_.type(*trial_.target.type).as("datatype"));
  operands.push_back((trial_.to_null ? COMMTEST_CONSTANT(MPI_PROC_NULL) : number(access.target))
                         .as("target_rank"));
  operands.push_back(
      window_.displacement(access.target, trial_.offset_of(access.slot)).as("target_disp"));
  describe(trial_.target, "target_count", "target_datatype");
  if (function.takes_op()) {
    for (const Operand& op : {COMMTEST_CONSTANT(MPI_REPLACE), COMMTEST_CONSTANT(MPI_NO_OP),
                              COMMTEST_CONSTANT(MPI_SUM), COMMTEST_CONSTANT(MPI_BXOR)}) {
      if (op.text == trial_.op_name()) operands.push_back(op.as("op"));
    }
  }
  operands.push_back(win_.as("win"));
  operands.back().shown = fmt::format("from {}, under {}", trial_.window.constructor(), sync_.name);
  if (function.has_request) operands.push_back(output(transfer.request));

  transfer.is_pending = stage_.call(trial_.name(), operands);
  if (!transfer.is_pending && access.target == window_.rank()) has_own_access_failed_ = true;
  if (trial_.frees_early) stage_.free_types();
  if (function.has_request && !trial_.waits_late) complete(transfer);
}

void Exchange::issue_all() {
  for (Transfer& transfer : transfers_) issue(transfer);
}

// A check wipes the buffer, so a library that still reads it sends the wrong data.
void Exchange::complete(Transfer& transfer) {
  if (!std::exchange(transfer.is_pending, false)) return;
  if (trial_.function->has_request) {
    if (!stage_.then("MPI_Wait",
                     {in_and_out(transfer.request), COMMTEST_CONSTANT(MPI_STATUS_IGNORE)}))
      return;
    stage_.expect("request", value(transfer.request), COMMTEST_CONSTANT(MPI_REQUEST_NULL),
                  ProblemKind::wrong_handle);
  }
  for (const Transfer::Side& side : transfer.sides) stage_.expect_blocks(side.buffer, side.after);
}

void Exchange::complete_all() {
  for (Transfer& transfer : transfers_) complete(transfer);
}

void Exchange::synchronise(const char* function, Operands operands) {
  operands.push_back(win_);
  stage_.then(function, operands);
}

void Exchange::with_fences() {
  fill_window();
  synchronise("MPI_Win_fence",
              {if_asserting(only_reads() || incoming_.empty()
                                ? COMMTEST_CONSTANT(MPI_MODE_NOPRECEDE | MPI_MODE_NOPUT)
                                : COMMTEST_CONSTANT(MPI_MODE_NOPRECEDE))});
  issue_all();
  synchronise("MPI_Win_fence",
              {if_asserting(COMMTEST_CONSTANT(MPI_MODE_NOSTORE | MPI_MODE_NOSUCCEED))});
  complete_all();
  check_window();
  // The next trial is to find the window as a new one is.
  if (!sync_.asserts) synchronise("MPI_Win_fence", {COMMTEST_CONSTANT(MPI_MODE_NOSUCCEED)});
}

// The group is not in the order of the ranks, and is freed while its epoch is open.
void Exchange::synchronise_with(const char* function, Numbers ranks, const Operand& assertion) {
  if (ranks.empty()) return;
  const Variable all = {kGroupHandle, "all"};
  const Variable group = {kGroupHandle, "group"};
  std::ranges::sort(ranks, std::greater());
  if (!stage_.then("MPI_Comm_group", {window_.comm(), output(all)}) ||
      !stage_.then("MPI_Group_incl",
                   {value(all), number(std::ssize(ranks)), array(kInt, ranks), output(group)}))
    throw harness::LeaveCase();
  synchronise(function, {value(group), if_asserting(assertion)});
  for (const Variable& made : {group, all}) stage_.then("MPI_Group_free", {in_and_out(made)});
}

void Exchange::with_post_and_start() {
  Numbers origins;
  Numbers targets;
  for (const Access& access : incoming_) origins.push_back(access.origin);
  for (const Transfer& transfer : transfers_) targets.push_back(transfer.access.target);
  fill_window();
  synchronise_with("MPI_Win_post", origins,
                   only_reads() ? COMMTEST_CONSTANT(MPI_MODE_NOCHECK | MPI_MODE_NOPUT)
                                : COMMTEST_CONSTANT(MPI_MODE_NOCHECK));
  if (sync_.asserts) barrier();
  synchronise_with("MPI_Win_start", targets, COMMTEST_CONSTANT(MPI_MODE_NOCHECK));
  issue_all();
  if (!targets.empty()) synchronise("MPI_Win_complete");
  complete_all();
  if (!origins.empty()) synchronise("MPI_Win_wait");
  check_window();
  // Nothing else keeps a rank from running ahead into the next trial.
  barrier();
}

// The lock brings the private and public copies together in the separate memory model.
void Exchange::lock_own_memory() {
  synchronise("MPI_Win_lock",
              {COMMTEST_CONSTANT(MPI_LOCK_EXCLUSIVE), number(window_.rank()), number(0)});
}

void Exchange::with_locks() {
  lock_own_memory();
  fill_window();
  synchronise("MPI_Win_unlock", {number(window_.rank())});
  barrier();
  if (sync_.is_exclusive) {
    lock_each_in_turn();
  } else {
    lock_all_at_once();
  }
  barrier();
  lock_own_memory();
  check_window();
  synchronise("MPI_Win_unlock", {number(window_.rank())});
}

// Ranks that held several exclusive locks could wait for each other.
void Exchange::lock_each_in_turn() {
  for (Transfer& transfer : transfers_) {
    const Operand target = number(transfer.access.target);
    synchronise("MPI_Win_lock", {COMMTEST_CONSTANT(MPI_LOCK_EXCLUSIVE), target, number(0)});
    issue(transfer);
    synchronise("MPI_Win_unlock", {target});
    complete(transfer);
  }
}

void Exchange::lock_all_at_once() {
  const Operand assertion = if_asserting(COMMTEST_CONSTANT(MPI_MODE_NOCHECK));
  Numbers locked;
  if (sync_.epoch == Epoch::lock_all) {
    synchronise("MPI_Win_lock_all", {assertion});
  } else {
    for (const Transfer& transfer : transfers_) locked.push_back(transfer.access.target);
    if (sync_.flushes_remotely() && std::ranges::count(locked, window_.rank()) == 0)
      locked.push_back(window_.rank());
  }
  for (const std::int64_t rank : locked)
    synchronise("MPI_Win_lock", {COMMTEST_CONSTANT(MPI_LOCK_SHARED), number(rank), assertion});
  issue_all();
  if (!sync_.flush.empty()) flush();
  for (const std::int64_t rank : locked) synchronise("MPI_Win_unlock", {number(rank)});
  if (sync_.epoch == Epoch::lock_all) synchronise("MPI_Win_unlock_all");
  complete_all();
}

// All that a flush completes is checked while the epoch is still open.
void Exchange::flush() {
  const std::string function(sync_.flush);
  const bool is_for_all = function.ends_with("_all");
  if (is_for_all && !transfers_.empty()) synchronise(function.c_str());
  for (Transfer& transfer : transfers_) {
    if (!is_for_all) synchronise(function.c_str(), {number(transfer.access.target)});
    complete(transfer);
  }
  if (!sync_.flushes_remotely()) return;
  barrier();
  synchronise("MPI_Win_sync");
  check_window();
  stage_.load(exposed_, window_after(trial_, incoming_));
  synchronise("MPI_Win_sync");
  barrier();
}

}  // namespace

void perform(Stage& stage, const Trial& trial, const StagedWindow& window) {
  Exchange exchange(stage, trial, window);
  if (trial.sync->is_passive()) {
    exchange.with_locks();
  } else if (trial.sync->epoch == Epoch::fence) {
    exchange.with_fences();
  } else {
    exchange.with_post_and_start();
  }
}

}  // namespace commtest::suites::rma
