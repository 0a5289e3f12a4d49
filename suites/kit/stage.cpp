#include "suites/kit/stage.hpp"

#include <fmt/format.h>

#include <cctype>
#include <limits>

#include "suites/kit/datatypes.hpp"

namespace commtest::kit {
namespace {

CType c_type_of(char letter, bool large_count) {
  if (!is_count_in_large_form(letter)) return kInt;
  if (large_count) return kCount;
  return std::tolower(letter) == 'a' ? kAint : kInt;
}

}  // namespace

Operand Stage::construct(const Recipe& recipe, Role role, bool large_count, bool& is_sound) {
  using namespace operand;
  if (recipe.constructor == nullptr) return constant(recipe.name, type_named(recipe.name).handle);
  Operands olds;
  for (const Recipe& old : recipe.olds) olds.push_back(construct(old, role, large_count, is_sound));
  if (!is_sound) return COMMTEST_CONSTANT(MPI_DATATYPE_NULL);

  Operands operands;
  auto numbers = recipe.numbers.begin();
  for (const char letter : recipe.constructor->parameters) {
    if (std::tolower(letter) == 't') {
      operands.push_back(letter == 'T' ? array(kDatatype, olds) : olds.front());
      continue;
    }
    Operands values;
    for (const std::int64_t one : *numbers++)
      values.push_back(constant(parameter_text(letter, one), one));
    operands.push_back(std::isupper(letter) != 0 ? array(c_type_of(letter, large_count), values)
                                                 : values.front());
  }
  const Variable made = {kDatatype, fmt::format("type{}", ++constructed_)};
  operands.push_back(output(made));
  const char* const suffix = large_count && !recipe.is("dup") ? "_c" : "";
  is_sound = invoke(role, std::string(recipe.constructor->function) + suffix, operands);
  for (const Operand& old : olds) {
    if (old.kind == Operand::Kind::value) then("MPI_Type_free", {in_and_out(old.variable)});
  }
  return is_sound ? value(made) : COMMTEST_CONSTANT(MPI_DATATYPE_NULL);
}

bool Stage::make(const Model& model, Role role, bool large_count) {
  bool is_sound = true;
  Operand& made = types_[&model] = construct(model.recipe, role, large_count, is_sound);
  made.shown = model.text;
  return is_sound && (made.kind != Operand::Kind::value ||
                      then("MPI_Type_commit", {operand::in_and_out(made.variable)}));
}

bool Stage::construct(const Model& model, bool large_count) {
  return types_.contains(&model) || make(model, Role::judged, large_count);
}

Operand Stage::type(const Model& model) {
  if (!types_.contains(&model)) make(model, Role::aiding, false);
  return types_.at(&model);
}

void Stage::expect_count(const Model& model, std::int64_t bytes,
                         std::optional<std::int64_t> elements, bool large_count) {
  using namespace operand;
  const auto ask = [&](const char* function, const char* what, const Variable& answer,
                       std::int64_t right) {
    const bool is_undefined =
        right < 0 || (answer.type.width == sizeof(int) && right > std::numeric_limits<int>::max());
    if (then(function, {in_and_out({kStatus, "status"}), type(model), output(answer)})) {
      expect(what, value(answer), is_undefined ? COMMTEST_CONSTANT(MPI_UNDEFINED) : number(right),
             ProblemKind::wrong_value);
    }
  };
  const std::int64_t size = std::max<std::int64_t>(model.map.size, 1);
  const std::int64_t count = bytes % size == 0 ? bytes / size : -1;
  ask("MPI_Get_count", "count by MPI_Get_count", {kInt, "count"}, count);
  if (large_count) ask("MPI_Get_count_c", "count by MPI_Get_count_c", {kCount, "elements"}, count);
  if (!elements) return;
  // The standard does not say whether a predefined pair is one basic element or two.
  if (model.map.size == 0 || (model.recipe.constructor == nullptr && model.map.elements() > 1))
    return;
  ask("MPI_Get_elements", "count by MPI_Get_elements", {kInt, "count"}, *elements);
  ask("MPI_Get_elements_x", "count by MPI_Get_elements_x", {kCount, "elements"}, *elements);
  if (large_count)
    ask("MPI_Get_elements_c", "count by MPI_Get_elements_c", {kCount, "elements"}, *elements);
}

void Stage::free_types() {
  for (const auto& entry : std::exchange(types_, {})) {
    const Operand& made = entry.second;
    if (made.kind == Operand::Kind::value)
      then("MPI_Type_free", {operand::in_and_out(made.variable)});
  }
}

}  // namespace commtest::kit
