#include "suites/rma/trial.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "suites/kit/datatypes.hpp"

namespace commtest::suites::rma {
namespace {

struct Bounds {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

Bounds bounds_of(const Description& data) {
  const TypeMap& map = data.type->map;
  if (map.size == 0 || data.count == 0) return {};
  const std::int64_t last = (data.count - 1) * map.extent();
  return {map.true_lb + std::min<std::int64_t>(last, 0),
          map.true_ub + std::max<std::int64_t>(last, 0)};
}

// Every slot is at a whole displacement, and aligned for its data.
std::int64_t step_of(const Trial& trial) {
  return std::lcm(trial.window.common_unit(), trial.target.type->map.alignment);
}

std::int64_t in_whole_steps(std::int64_t bytes, const Trial& trial) {
  const std::int64_t step = step_of(trial);
  return (std::max<std::int64_t>(bytes, 0) + step - 1) / step * step;
}

// Any number of origins may read one place, or add to it.
bool shares_slot(const Trial& trial) {
  return trial.update == Update::keep ||
         (trial.update == Update::combine && !trial.function->fetches());
}

// How the data lies in its buffer, for records to name.
const char* layout_of(const Description& data) {
  const TypeMap& map = data.type->map;
  if (map.size == 0) return "empty";
  if (data.type->recipe.constructor == nullptr) return "predefined";
  if (!map.is_dense() && (map.runs.size() > 1 || data.count > 1)) return "scattered";
  return map.true_lb == 0 ? "contiguous" : "shifted";
}

bool is_built_from(const Recipe& recipe, std::string& basic) {
  if (recipe.constructor != nullptr) {
    return std::ranges::all_of(recipe.olds,
                               [&](const Recipe& old) { return is_built_from(old, basic); });
  }
  if (basic.empty()) basic = recipe.name;
  return basic == recipe.name;
}

template <class Row>
const Row* row_named(std::span<const Row> rows, const std::string& name) {
  for (const Row& row : rows) {
    if (row.name == name) return &row;
  }
  throw std::invalid_argument("this release does not know " + name);
}

}  // namespace

std::span<const Function> functions() {
  static constexpr Function kAll[] = {{"MPI_Put", Verb::put},
                                      {"MPI_Get", Verb::get},
                                      {"MPI_Accumulate", Verb::accumulate},
                                      {"MPI_Get_accumulate", Verb::get_accumulate},
                                      {"MPI_Rput", Verb::put, true},
                                      {"MPI_Rget", Verb::get, true},
                                      {"MPI_Raccumulate", Verb::accumulate, true},
                                      {"MPI_Rget_accumulate", Verb::get_accumulate, true},
                                      {"MPI_Fetch_and_op", Verb::fetch_and_op},
                                      {"MPI_Compare_and_swap", Verb::compare_and_swap}};
  return kAll;
}

std::span<const Synchronisation> synchronisations() {
  using enum Epoch;
  static constexpr Synchronisation kAll[] = {
      {"fence", fence},
      {"fence with assertions", fence, true},
      {"post and start", post_start},
      {"post and start with assertions", post_start, true},
      {"lock, exclusive", lock, false, true},
      {"lock, shared", lock},
      {"lock with assertions", lock, true},
      {"lock_all", lock_all},
      {"lock_all with assertions", lock_all, true},
      {"lock and flush", lock, false, false, "MPI_Win_flush"},
      {"lock and flush_all", lock, false, false, "MPI_Win_flush_all"},
      {"lock and flush_local", lock, false, false, "MPI_Win_flush_local"},
      {"lock and flush_local_all", lock, false, false, "MPI_Win_flush_local_all"},
      {"lock_all and flush", lock_all, false, false, "MPI_Win_flush"},
      {"lock_all and flush_all", lock_all, false, false, "MPI_Win_flush_all"},
      {"lock_all and flush_local", lock_all, false, false, "MPI_Win_flush_local"},
      {"lock_all and flush_local_all", lock_all, false, false, "MPI_Win_flush_local_all"}};
  return kAll;
}

const Type* sole_basic(const Model& model) {
  std::string name;
  if (!is_built_from(model.recipe, name) || name.empty()) return nullptr;
  const Type& type = type_named(name);
  return type.is(kValueAndIndex) ? nullptr : &type;
}

std::string Trial::name() const { return std::string(function->name) + (large_count ? "_c" : ""); }

const char* Trial::op_name() const {
  if (!function->takes_op()) return "";
  if (update != Update::combine) return update == Update::keep ? "MPI_NO_OP" : "MPI_REPLACE";
  return sole_basic(*target.type)->is(kByte) ? "MPI_BXOR" : "MPI_SUM";
}

std::int64_t Trial::bytes() const {
  const Description& source = function->verb == Verb::put ? origin : target;
  return source.count * source.type->map.size;
}

std::vector<Access> Trial::accesses(int rank, int size) const {
  std::vector<Access> all;
  if (pattern == Pattern::to_last || pattern == Pattern::one_way) {
    const int origins = pattern == Pattern::one_way ? 1 : std::min(size, kMostSlots);
    for (int from = 0; from < origins; ++from) {
      if (rank == from || rank == size - 1)
        all.push_back({from, size - 1, shares_slot(*this) ? 0 : from});
    }
    return all;
  }
  std::vector<int> distances = {pattern == Pattern::ring ? 1 % size : 0};
  if (pattern == Pattern::neighbours && size > 1) distances.push_back(1);
  if (pattern == Pattern::neighbours && size > 2) distances.push_back(size - 1);
  for (int slot = 0; slot < std::ssize(distances); ++slot) {
    all.push_back({rank, (rank + distances[slot]) % size, slot});
    if (distances[slot] != 0) all.push_back({(rank + size - distances[slot]) % size, rank, slot});
  }
  return all;
}

std::int64_t Trial::offset_of(int slot) const {
  const auto [low, high] = bounds_of(target);
  return offset + slot * in_whole_steps(high - low, *this);
}

void Trial::place_after(std::int64_t lead) {
  offset = in_whole_steps(lead - bounds_of(target).low, *this);
}

void Trial::place_at_end() {
  place_after(0);
  offset += (window.bytes - end()) / step_of(*this) * step_of(*this);
}

std::int64_t Trial::end() const {
  const bool has_several = pattern == Pattern::neighbours || pattern == Pattern::to_last;
  return offset_of(has_several ? kMostSlots - 1 : 0) +
         std::max<std::int64_t>(bounds_of(target).high, 0);
}

harness::TrialKey Trial::key() const {
  constexpr std::array kPeers = {"the next", "self", "neighbours", "the last from several",
                                 "the last from the first"};
  const Type* const basic = sole_basic(*target.type);
  const bool fetches = function->fetches();
  return {name(),
          {{"win", constructor_name(window.flavour)},
           {"disp_unit", window.unit == WindowPlan::kUnitByRank ? "by rank" : "the same"},
           {"sync", sync->name},
           {"target_rank", to_null ? "MPI_PROC_NULL" : kPeers.at(static_cast<int>(pattern))},
           {"op", op_name()},
           {"bytes", bytes()},
           {"datatype", basic != nullptr ? basic->name : "mixed"},
           {"origin", layout_of(origin)},
           {"target", layout_of(target)},
           {"result", fetches ? layout_of(result) : ""},
           {"origin_datatype", origin.type->text},
           {"target_datatype", target.type->text},
           {"ignored", nulls ? "null" : ""},
           {"types", frees_early ? "freed early" : ""},
           {"wait", waits_late ? "late" : ""}},
          {{kSweep, "one-sided"},
           {"function", function->name},
           {"sync", sync->name},
           {"flavour", window.flavour},
           {"window bytes", window.bytes},
           {"unit", window.unit},
           {"only last", window.only_last},
           {"large window", window.large_count},
           {"origin", origin.type->text},
           {"origin count", origin.count},
           {"target", target.type->text},
           {"target count", target.count},
           {"result", result.type->text},
           {"result count", result.count},
           {"update", update},
           {"pattern", pattern},
           {"offset", offset},
           {"large count", large_count},
           {"to null", to_null},
           {"nulls", nulls},
           {"frees early", frees_early},
           {"waits late", waits_late},
           {"serial", serial}}};
}

Trial Trial::restore(const StoredTrial& stored) {
  constexpr int kMostInt = std::numeric_limits<int>::max();
  const auto description = [&](const std::string& side) {
    return Description{&model_of(stored.text(side)),
                       stored.number(side + " count", kMostStoredUnits)};
  };
  const Trial trial = {
      row_named(functions(), stored.text("function")),
      row_named(synchronisations(), stored.text("sync")),
      {stored.choice("flavour", Flavour::dynamic), stored.number("window bytes", kMostStoredUnits),
       static_cast<int>(stored.number("unit", kMostInt)), stored.flag("only last"),
       stored.flag("large window")},
      description("origin"),
      description("target"),
      description("result"),
      stored.choice("update", Update::keep),
      stored.choice("pattern", Pattern::one_way),
      stored.number("offset", kMostStoredUnits),
      stored.flag("large count"),
      stored.flag("to null"),
      stored.flag("nulls"),
      stored.flag("frees early"),
      stored.flag("waits late"),
      stored.number("serial", kMostInt)};
  if (trial.update == Update::combine && sole_basic(*trial.target.type) == nullptr)
    throw std::invalid_argument("its datatype cannot be accumulated");
  return trial;
}

}  // namespace commtest::suites::rma
