#pragma once

#include <mpi.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "suites/kit/recipe.hpp"

// The arguments of a call, in a form that can be passed, shown in a message and written as C.
namespace commtest::kit {

struct CType {
  const char* name;
  int width;
};

constexpr CType kInt = {"int", sizeof(int)};
constexpr CType kAint = {"MPI_Aint", sizeof(MPI_Aint)};
constexpr CType kCount = {"MPI_Count", sizeof(MPI_Count)};
constexpr CType kDatatype = {"MPI_Datatype", sizeof(MPI_Datatype)};
constexpr CType kComm = {"MPI_Comm", sizeof(MPI_Comm)};
constexpr CType kRequest = {"MPI_Request", sizeof(MPI_Request)};
constexpr CType kMessage = {"MPI_Message", sizeof(MPI_Message)};
constexpr CType kStatus = {"MPI_Status", sizeof(MPI_Status)};
constexpr CType kPointer = {"void *", sizeof(void*)};

struct Variable {
  CType type;
  std::string name;
  int length = 0;  // of an array
};

struct Operand {
  enum class Kind {
    constant,
    array,   // of `elements`
    buffer,  // a stage's, by `text`
    value,   // of a variable, or of its element `word`
    field,   // the int of a variable that lies `word` bytes into it
    output,  // the address of a variable, which is spoilt first
    in_and_out,
  };

  Kind kind = Kind::constant;
  std::int64_t word = 0;
  std::string text;  // in C; empty for a plain number
  Variable variable;
  std::vector<Operand> elements;
  const char* name = nullptr;  // of the parameter; one without is left out of messages
  std::string shown;           // in messages, in place of `text`

  Operand as(const char* parameter) && {
    name = parameter;
    return std::move(*this);
  }
  Operand as(const char* parameter) const& { return Operand(*this).as(parameter); }
};
using Operands = std::vector<Operand>;

namespace operand {

inline Operand number(std::int64_t value) { return {.word = value}; }

template <class Handle>
Operand constant(std::string text, Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return {.word = reinterpret_cast<std::intptr_t>(handle), .text = std::move(text)};
  } else {
    return {.word = handle, .text = std::move(text)};
  }
}
#define COMMTEST_CONSTANT(name) ::commtest::kit::operand::constant(#name, (name))

inline Operand null() { return {.text = "NULL"}; }

inline Operand array(CType type, Operands elements) {
  return {.kind = Operand::Kind::array, .variable = {type}, .elements = std::move(elements)};
}

inline Operand array(CType type, const Numbers& values) {
  Operands elements;
  elements.reserve(values.size());
  for (const std::int64_t value : values) elements.push_back(number(value));
  return array(type, std::move(elements));
}

inline Operand value(Variable variable, int index = 0) {
  return {.kind = Operand::Kind::value, .word = index, .variable = std::move(variable)};
}
inline Operand output(Variable variable) {
  return {.kind = Operand::Kind::output, .variable = std::move(variable)};
}
inline Operand in_and_out(Variable variable, int index = 0) {
  return {.kind = Operand::Kind::in_and_out, .word = index, .variable = std::move(variable)};
}
inline Operand field(Variable variable, const char* name, std::size_t offset) {
  return {Operand::Kind::field, static_cast<std::int64_t>(offset), name, std::move(variable)};
}

}  // namespace operand

}  // namespace commtest::kit
