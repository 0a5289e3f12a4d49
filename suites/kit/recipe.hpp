#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// How a datatype is made: its constructors and their arguments. Nothing here calls MPI.
namespace commtest::kit {

using Numbers = std::vector<std::int64_t>;

struct Constructor {
  std::string_view word;  // in a recipe's text
  const char* function;
  const char* combiner_name;
  int combiner;
  // A letter for each parameter before the new type; a capital is an array.
  //   i, I  int, or MPI_Count in the large-count form    a, A  MPI_Aint, or MPI_Count likewise
  //   k, K  int in both forms                            o, D, G  order, distributions, their dargs
  //   n, m  the length of the arrays, as i or as k       t, T  datatypes
  std::string_view parameters;
};

const std::vector<Constructor>& constructors();

inline bool is_count_in_large_form(char letter) {
  return std::string_view("niIaA").find(letter) != std::string_view::npos;
}

// "MPI_ORDER_C" for a value of a parameter of this letter, or the plain number.
std::string parameter_text(char letter, std::int64_t value);

struct Recipe {
  const Constructor* constructor = nullptr;  // none for a predefined type
  std::string name;                          // of a predefined type
  std::vector<Numbers> numbers;              // one entry for each parameter that is no datatype
  std::vector<Recipe> olds;

  // From the arguments in MPI's order, as in "indexed(2, {1, 3}, {0, 5}, vector(2, 1, 3,
  // MPI_INT))". Throws std::invalid_argument.
  static Recipe parse(std::string_view text);
  std::string text() const;

  bool is(std::string_view word) const {
    return constructor != nullptr && constructor->word == word;
  }
};

}  // namespace commtest::kit
