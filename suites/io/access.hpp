#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suites/kit/stage.hpp"

// The functions that read and write, and how to call any of them on a stage.
namespace commtest::suites::io {

using namespace kit;

constexpr CType kOffset = {"MPI_Offset", sizeof(MPI_Offset)};

enum class Direction { read, write };
enum class Positioning { offset, own_pointer, shared_pointer };
enum class Form { blocking, nonblocking, split };

struct Access {
  Direction direction;
  Positioning positioning;
  bool is_collective;
  Form form;
  bool large_count = false;

  bool writes() const { return direction == Direction::write; }
  bool is_shared() const { return positioning == Positioning::shared_pointer; }
  std::string name() const;  // of the call that starts it
};
using Accesses = std::vector<Access>;

// All that the standard has, without the large-count forms.
const Accesses& all_accesses();
Accesses accesses_of(Direction direction);
Access access_named(const std::string& name);  // throws std::invalid_argument

// The variable that holds a stage's file.
const Variable& file_variable();

struct Transfer {
  std::int64_t offset;  // in etypes; only for Positioning::offset
  Operand buffer;
  std::int64_t count;
  const Model* datatype;
  bool ignores_status = false;  // or else it goes to the variable `status`
};

// Makes the call, and completes it. Returns whether both succeeded.
bool access_file(Stage& stage, const Access& access, const Transfer& transfer);

}  // namespace commtest::suites::io
