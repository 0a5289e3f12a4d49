// A datatype must give back the very call that made it, and so must its old types.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "suites/datatype/trial.hpp"
#include "suites/kit/datatypes.hpp"
#include "suites/kit/sweep.hpp"

namespace commtest::suites::datatype {
namespace {

using namespace operand;

constexpr ProblemKind kWrong = ProblemKind::wrong_value;

// One of the arrays of numbers that MPI_Type_get_contents fills.
struct List {
  const char* one;
  const char* how_many;
  Variable found;
  Operands expected;
};

// The _c constructors put what they take as MPI_Count into a third list.
std::vector<List> lists_of(const Recipe& recipe, bool large_count) {
  std::vector<List> lists = {{"integer", "number of integers", {kInt, "integers"}},
                             {"address", "number of addresses", {kAint, "addresses"}}};
  if (large_count) lists.push_back({"large count", "number of large counts", {kCount, "counts"}});
  auto numbers = recipe.numbers.begin();
  for (const char letter : recipe.constructor != nullptr ? recipe.constructor->parameters : "") {
    if (std::tolower(letter) == 't') continue;
    List& list = large_count && is_count_in_large_form(letter)
                     ? lists.back()
                     : lists.at(std::tolower(letter) == 'a' ? 1 : 0);
    for (const std::int64_t one : *numbers++)
      list.expected.push_back(constant(parameter_text(letter, one), one));
  }
  for (List& list : lists) list.found.length = size_of(list.expected) + 1;
  return lists;
}

// Returns whether the type is the derived one that the recipe says, and so has to be freed.
bool decode(Stage& stage, const Trial& trial, const Operand& type, const Recipe& recipe,
            int depth) {
  const std::vector<List> lists = lists_of(recipe, trial.large_count);
  const int last = size_of(lists);
  const Variable envelope = {trial.large_count ? kCount : kInt, "envelope", last + 1};
  const Variable combiner = {kInt, "combiner"};
  Operands operands = {type.as("datatype"), output(envelope)};
  for (int i = 1; i <= last; ++i) operands.push_back(in_and_out(envelope, i));
  operands.push_back(output(combiner));
  const Operand made_by =
      recipe.constructor == nullptr
          ? COMMTEST_CONSTANT(MPI_COMBINER_NAMED)
          : constant(recipe.constructor->combiner_name, recipe.constructor->combiner);
  if (!stage.call(trial.form_of("MPI_Type_get_envelope"), operands) ||
      !stage.expect("combiner", value(combiner), made_by, kWrong)) {
    return false;
  }
  if (recipe.constructor == nullptr) {
    if (depth > 1)
      stage.expect("old type", value(type.variable, static_cast<int>(type.word)),
                   constant(recipe.name, type_named(recipe.name).handle),
                   ProblemKind::wrong_handle);
    return false;
  }

  operands.resize(1);
  for (int i = 0; i <= last; ++i) {
    operands.push_back(number(i < last ? size_of(lists[i].expected) : size_of(recipe.olds)));
    if (!stage.expect(i < last ? lists[i].how_many : "number of datatypes", value(envelope, i),
                      operands.back(), kWrong))
      return true;
  }
  const Variable olds = {kDatatype, fmt::format("olds{}", depth), size_of(recipe.olds) + 1};
  for (const List& list : lists) operands.push_back(output(list.found));
  operands.push_back(output(olds));
  if (!stage.call(trial.form_of("MPI_Type_get_contents"), operands)) return true;
  for (const List& list : lists) {
    for (int i = 0; i < size_of(list.expected); ++i)
      stage.expect(list.one, value(list.found, i), list.expected[i], kWrong);
  }
  for (int i = 0; i < size_of(recipe.olds); ++i) {
    Operand old = value(olds, i);
    old.shown = "the old type " + recipe.olds[i].text();
    if (decode(stage, trial, old, recipe.olds[i], depth + 1))
      stage.then("MPI_Type_free", {in_and_out(olds, i)});
  }
  return true;
}

}  // namespace

// Twice, since freeing what the first time gave must not have harmed the type.
void check_decoding(Stage& stage, const Trial& trial) {
  const Operand type = stage.type(*trial.model);
  const Recipe& recipe = trial.model->recipe;
  decode(stage, trial, type, recipe, 1);
  if (std::ranges::any_of(recipe.olds, &Recipe::constructor)) decode(stage, trial, type, recipe, 1);
}

}  // namespace commtest::suites::datatype
