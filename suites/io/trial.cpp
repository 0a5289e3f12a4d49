#include "suites/io/trial.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace commtest::suites::io {
namespace {

template <class Enum>
std::string word_for(Enum choice, std::initializer_list<const char*> words) {
  return words.begin()[static_cast<int>(choice)];
}

// Whether a constructor has a block of length 0, or an old type without data.
bool has_empty_block(const Recipe& recipe) {
  if (recipe.constructor == nullptr) return false;
  const bool has_lengths = recipe.constructor->parameters.starts_with("nI");
  return (has_lengths && std::ranges::count(recipe.numbers.at(1), 0) > 0) ||
         std::ranges::any_of(recipe.olds, has_empty_block);
}

// Whether a part has a lower bound that was set to other than 0.
bool has_moved_bound(const Recipe& recipe) {
  return recipe.constructor != nullptr &&
         ((recipe.is("resized") && recipe.numbers.at(0).at(0) != 0) ||
          std::ranges::any_of(recipe.olds, has_moved_bound));
}

bool has_set_bounds(const Recipe& recipe) {
  return recipe.is("resized") || recipe.is("subarray") || recipe.is("darray") ||
         std::ranges::any_of(recipe.olds, has_set_bounds);
}

// Whether an indexed type repeats an old type whose bounds were set.
bool indexes_set_bounds(const Recipe& recipe) {
  if ((recipe.is("indexed") || recipe.is("hindexed")) && has_set_bounds(recipe.olds.front())) {
    const Numbers& lengths = recipe.numbers.at(1);
    if (std::reduce(lengths.begin(), lengths.end()) > 1) return true;
  }
  return std::ranges::any_of(recipe.olds, indexes_set_bounds);
}

// What libraries have separate code for.
std::string shape_of(const Model& model, bool is_spread_out = false) {
  const TypeMap& map = model.map;
  return std::string(map.is_dense() && !is_spread_out ? "dense" : "gaps") +
         (map.lb != 0 ? ", shifted" : "") +
         (has_moved_bound(model.recipe) || (is_spread_out && map.lb != 0) ? ", moved bound" : "") +
         (indexes_set_bounds(model.recipe) ? ", indexed bounds" : "") +
         (has_empty_block(model.recipe) ? ", empty blocks" : "");
}

}  // namespace

// Besides the standard's keys, those of the commonest implementation. Any other must ignore them.
const std::vector<Hints>& hint_sets() {
  static const std::vector<Hints> sets = {
      {""},
      {"small buffers",
       {{"cb_buffer_size", "4096"},
        {"ind_rd_buffer_size", "1000"},
        {"ind_wr_buffer_size", "1000"}}},
      {"three aggregators",
       {{"collective_buffering", "true"},
        {"cb_nodes", "3"},
        {"cb_config_list", "*:*"},
        {"cb_buffer_size", "10000"},
        {"romio_cb_read", "enable"},
        {"romio_cb_write", "enable"}}},
      {"no buffering",
       {{"collective_buffering", "false"},
        {"romio_cb_read", "disable"},
        {"romio_cb_write", "disable"},
        {"romio_ds_read", "disable"},
        {"romio_ds_write", "disable"}}},
  };
  return sets;
}

std::int64_t Trial::count_of(int rank, int ranks) const {
  switch (parts) {
    case Parts::even:
      break;
    case Parts::uneven:
      return count * (1 + (rank + 1) % 3) / 3 + rank % 2;
    case Parts::some_empty:
      return rank % 2 == 0 && ranks > 1 ? 0 : count;
    case Parts::only_last:
      return rank == ranks - 1 ? count : 0;
  }
  return count;
}

harness::TrialKey Trial::key(int ranks) const {
  std::int64_t least = count;
  for (int rank = 0; rank < ranks; ++rank) least = std::min(least, count_of(rank, ranks));
  const harness::ArgumentList models = {{"etype", types.etype->text},
                                        {"filetype", types.filetype->text},
                                        {"datatype", types.datatype->text},
                                        {"count", count}};
  harness::TrialKey key = {access.name(), models, models};
  key.arguments.insert(
      key.arguments.end(),
      {{"view", shape_of(*types.filetype, layout == Layout::interleaved)},
       {"memory", shape_of(*types.datatype)},
       {"layout", word_for(layout, {"consecutive", "overlapping", "interleaved", "reversed"})},
       {"parts", word_for(parts, {"even", "uneven", "some empty", "only the last"})},
       {"least count", least},
       {"file", word_for(length, {"longer", "cut", "empty"})}});
  if (far != Far::no)
    key.arguments.emplace_back("far", word_for(far, {"", "displacement", "offset"}));
  if (hints != 0) key.arguments.emplace_back("info", hint_sets()[hints].name);
  if (is_atomic) key.arguments.emplace_back("atomicity", 1);
  if (is_external32) key.arguments.emplace_back("datarep", "external32");
  key.stored.insert(key.stored.end(), {{kSweep, "file"},
                                       {"function", access.name()},
                                       {"layout", layout},
                                       {"parts", parts},
                                       {"calls", calls},
                                       {"disp", displacement},
                                       {"skipped", skipped},
                                       {"rdwr", opens_both_ways},
                                       {"no status", ignores_status},
                                       {"serial", serial},
                                       {"length", length},
                                       {"far", far},
                                       {"hints", hints},
                                       {"atomic", is_atomic},
                                       {"external32", is_external32}});
  return key;
}

Trial Trial::restore(const StoredTrial& stored) {
  constexpr std::int64_t kMost = 1 << 24;
  const auto model = [&](const char* key) {
    const Model& found = model_of(stored.text(key));
    if (found.map.size <= 0 || found.map.size > kMost || found.map.extent() <= 0 ||
        found.map.extent() > kMost)
      throw std::invalid_argument(std::string("no file can be accessed with its ") + key);
    return &found;
  };
  return {access_named(stored.text("function")),
          {model("etype"), model("filetype"), model("datatype")},
          stored.number("count", kMost),
          stored.choice("layout", Layout::reversed),
          stored.choice("parts", Parts::only_last),
          static_cast<int>(stored.number("calls", 2)),
          stored.number("disp", kMost),
          stored.number("skipped", kMost),
          stored.flag("rdwr"),
          stored.flag("no status"),
          stored.number("serial", kMostStoredUnits),
          stored.choice("length", Length::empty),
          stored.choice("far", Far::offset),
          static_cast<int>(stored.number("hints", std::ssize(hint_sets()) - 1)),
          stored.flag("atomic"),
          stored.flag("external32")};
}

}  // namespace commtest::suites::io
