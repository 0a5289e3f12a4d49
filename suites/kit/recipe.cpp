#include "suites/kit/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mpi.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include "suites/kit/datatypes.hpp"

namespace commtest::kit {
namespace {

struct NamedValue {
  char letter;
  std::string_view name;
  int value;
};

constexpr NamedValue kNamedValues[] = {
    {'o', "MPI_ORDER_C", MPI_ORDER_C},
    {'o', "MPI_ORDER_FORTRAN", MPI_ORDER_FORTRAN},
    {'D', "MPI_DISTRIBUTE_BLOCK", MPI_DISTRIBUTE_BLOCK},
    {'D', "MPI_DISTRIBUTE_CYCLIC", MPI_DISTRIBUTE_CYCLIC},
    {'D', "MPI_DISTRIBUTE_NONE", MPI_DISTRIBUTE_NONE},
    {'G', "MPI_DISTRIBUTE_DFLT_DARG", MPI_DISTRIBUTE_DFLT_DARG},
};

class RecipeParser {
 public:
  explicit RecipeParser(std::string_view text) : rest_(text) {}

  Recipe whole() {
    Recipe found = recipe(0);
    require(rest_.empty());
    return found;
  }

 private:
  static constexpr int kDeepest = 32;

  Recipe recipe(int depth) {
    const std::string_view name = word();
    const auto constructor = std::ranges::find(constructors(), name, &Constructor::word);
    if (constructor == constructors().end()) return {.name = type_named(name).name};
    require(depth < kDeepest && take('('));
    Recipe found{&*constructor};
    std::int64_t length = 0;
    for (const char letter : constructor->parameters) {
      const bool is_array = std::isupper(letter) != 0;
      const bool is_type = std::tolower(letter) == 't';
      if (!is_type) found.numbers.emplace_back();
      require(!is_array || take('{'));
      for (std::int64_t i = 0; i < (is_array ? length : 1); ++i) {
        if (is_type) found.olds.push_back(recipe(depth + 1));
        if (!is_type) found.numbers.back().push_back(number(letter));
        take(',');
      }
      require(!is_array || take('}'));
      take(',');
      if (letter == 'n' || letter == 'm') length = found.numbers.back().front();
    }
    require(take(')'));
    return found;
  }

  std::int64_t number(char letter) {
    const std::string_view digits = word();
    for (const NamedValue& named : kNamedValues) {
      if (named.letter == letter && named.name == digits) return named.value;
    }
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    require(error == std::errc() && end == digits.end());
    return value;
  }

  std::string_view word() {
    take(' ');
    const std::string_view found = rest_.substr(0, rest_.find_first_of("(){}, "));
    rest_.remove_prefix(found.size());
    return found;
  }

  bool take(char sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    const bool is_next = rest_.starts_with(sign);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  void require(bool holds) const {
    if (!holds) throw std::invalid_argument(fmt::format("no datatype has \"{:.40}\"", rest_));
  }

  std::string_view rest_;
};

}  // namespace

const std::vector<Constructor>& constructors() {
#define COMBINER(name) "MPI_COMBINER_" #name, MPI_COMBINER_##name
  static const std::vector<Constructor> all = {
      {"dup", "MPI_Type_dup", COMBINER(DUP), "t"},
      {"contiguous", "MPI_Type_contiguous", COMBINER(CONTIGUOUS), "it"},
      {"vector", "MPI_Type_vector", COMBINER(VECTOR), "iiit"},
      {"hvector", "MPI_Type_create_hvector", COMBINER(HVECTOR), "iiat"},
      {"indexed", "MPI_Type_indexed", COMBINER(INDEXED), "nIIt"},
      {"hindexed", "MPI_Type_create_hindexed", COMBINER(HINDEXED), "nIAt"},
      {"indexed_block", "MPI_Type_create_indexed_block", COMBINER(INDEXED_BLOCK), "niIt"},
      {"hindexed_block", "MPI_Type_create_hindexed_block", COMBINER(HINDEXED_BLOCK), "niAt"},
      {"struct", "MPI_Type_create_struct", COMBINER(STRUCT), "nIAT"},
      {"subarray", "MPI_Type_create_subarray", COMBINER(SUBARRAY), "mIIIot"},
      {"darray", "MPI_Type_create_darray", COMBINER(DARRAY), "kkmIDGKot"},
      {"resized", "MPI_Type_create_resized", COMBINER(RESIZED), "taa"},
  };
#undef COMBINER
  return all;
}

std::string parameter_text(char letter, std::int64_t value) {
  for (const NamedValue& named : kNamedValues) {
    if (named.letter == letter && named.value == value) return std::string(named.name);
  }
  return std::to_string(value);
}

Recipe Recipe::parse(std::string_view text) { return RecipeParser(text).whole(); }

std::string Recipe::text() const {
  if (constructor == nullptr) return name;
  std::vector<std::string> arguments;
  auto next = numbers.begin();
  for (const char letter : constructor->parameters) {
    std::vector<std::string> values;
    if (std::tolower(letter) == 't') {
      for (const Recipe& old : olds) values.push_back(old.text());
    } else {
      for (const std::int64_t value : *next++) values.push_back(parameter_text(letter, value));
    }
    arguments.push_back(std::isupper(letter) != 0 ? fmt::format("{{{}}}", fmt::join(values, ", "))
                                                  : values.front());
  }
  return fmt::format("{}({})", constructor->word, fmt::join(arguments, ", "));
}

}  // namespace commtest::kit
