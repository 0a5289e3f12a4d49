// A datatype must give back the very call that made it, and so must its old types.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "suites/datatype/trial.hpp"
#include "suites/kit/datatypes.hpp"

namespace commtest::suites::datatype {
namespace {

using namespace operand;

constexpr ProblemKind kWrong = ProblemKind::wrong_value;

// Returns whether the type is the derived one that the recipe says, and so has to be freed.
bool decode(Stage& stage, const Operand& type, const Recipe& recipe, int depth) {
  Operands integers;
  Operands addresses;
  auto numbers = recipe.numbers.begin();
  for (const char letter : recipe.constructor != nullptr ? recipe.constructor->parameters : "") {
    if (std::tolower(letter) == 't') continue;
    for (const std::int64_t one : *numbers++)
      (std::tolower(letter) == 'a' ? addresses : integers)
          .push_back(constant(parameter_text(letter, one), one));
  }
  const std::array sizes = {std::ssize(integers), std::ssize(addresses), std::ssize(recipe.olds)};

  const Variable envelope = {kInt, "envelope", 4};
  const Operand combiner =
      recipe.constructor == nullptr
          ? COMMTEST_CONSTANT(MPI_COMBINER_NAMED)
          : constant(recipe.constructor->combiner_name, recipe.constructor->combiner);
  if (!stage.call("MPI_Type_get_envelope",
                  {type.as("datatype"), output(envelope), in_and_out(envelope, 1),
                   in_and_out(envelope, 2), in_and_out(envelope, 3)}) ||
      !stage.expect("combiner", value(envelope, 3), combiner, kWrong)) {
    return false;
  }
  if (recipe.constructor == nullptr) {
    if (depth > 1)
      stage.expect("old type", value(type.variable, static_cast<int>(type.word)),
                   constant(recipe.name, type_named(recipe.name).handle),
                   ProblemKind::wrong_handle);
    return false;
  }
  if (!stage.expect("number of integers", value(envelope, 0), number(sizes[0]), kWrong) ||
      !stage.expect("number of addresses", value(envelope, 1), number(sizes[1]), kWrong) ||
      !stage.expect("number of datatypes", value(envelope, 2), number(sizes[2]), kWrong)) {
    return true;
  }

  const Variable found_integers = {kInt, "integers", static_cast<int>(sizes[0]) + 1};
  const Variable found_addresses = {kAint, "addresses", static_cast<int>(sizes[1]) + 1};
  const Variable olds = {kDatatype, fmt::format("olds{}", depth), static_cast<int>(sizes[2]) + 1};
  if (!stage.call("MPI_Type_get_contents",
                  {type.as("datatype"), number(sizes[0]), number(sizes[1]), number(sizes[2]),
                   output(found_integers), output(found_addresses), output(olds)})) {
    return true;
  }
  for (int i = 0; i < sizes[0]; ++i)
    stage.expect("integer", value(found_integers, i), integers[i], kWrong);
  for (int i = 0; i < sizes[1]; ++i)
    stage.expect("address", value(found_addresses, i), addresses[i], kWrong);
  for (int i = 0; i < sizes[2]; ++i) {
    Operand old = value(olds, i);
    old.shown = "the old type " + recipe.olds[i].text();
    if (decode(stage, old, recipe.olds[i], depth + 1))
      stage.then("MPI_Type_free", {in_and_out(olds, i)});
  }
  return true;
}

}  // namespace

// Twice, since freeing what the first time gave must not have harmed the type.
void check_decoding(Stage& stage, const Operand& type, const Recipe& recipe) {
  decode(stage, type, recipe, 1);
  if (std::ranges::any_of(recipe.olds, &Recipe::constructor)) decode(stage, type, recipe, 1);
}

}  // namespace commtest::suites::datatype
