#include "suites/io/access.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace commtest::suites::io {
namespace {

// "MPI_File_iread_at_all", without "_begin" or "_c".
std::string stem_of(const Access& access) {
  const char* const ending = access.is_shared() ? (access.is_collective ? "_ordered" : "_shared")
                                                : (access.is_collective ? "_all" : "");
  return fmt::format("MPI_File_{}{}{}{}", access.form == Form::nonblocking ? "i" : "",
                     access.writes() ? "write" : "read",
                     access.positioning == Positioning::offset ? "_at" : "", ending);
}

}  // namespace

std::string Access::name() const {
  return stem_of(*this) + (form == Form::split ? "_begin" : "") + (large_count ? "_c" : "");
}

const Accesses& all_accesses() {
  static const Accesses all = [] {
    using enum Positioning;
    Accesses list;
    for (const Direction direction : {Direction::write, Direction::read}) {
      for (const Positioning positioning : {offset, own_pointer, shared_pointer}) {
        list.push_back({direction, positioning, false, Form::blocking});
        list.push_back({direction, positioning, false, Form::nonblocking});
        list.push_back({direction, positioning, true, Form::blocking});
        list.push_back({direction, positioning, true, Form::split});
        if (positioning != shared_pointer)
          list.push_back({direction, positioning, true, Form::nonblocking});
      }
    }
    return list;
  }();
  return all;
}

Accesses accesses_of(Direction direction) {
  Accesses some = all_accesses();
  std::erase_if(some, [&](const Access& access) { return access.direction != direction; });
  return some;
}

Access access_named(const std::string& name) {
  for (Access access : all_accesses()) {
    access.large_count = name.ends_with("_c");
    if (access.name() == name) return access;
  }
  throw std::invalid_argument("its function neither reads nor writes a file");
}

const Variable& file_variable() {
  static const Variable file = {{"MPI_File", sizeof(MPI_File)}, "fh"};
  return file;
}

bool access_file(Stage& stage, const Access& access, const Transfer& transfer) {
  using namespace operand;
  const Variable request = {kRequest, "request"};
  const Operand file = value(file_variable());
  const Operand status =
      transfer.ignores_status ? COMMTEST_CONSTANT(MPI_STATUS_IGNORE) : output({kStatus, "status"});
  Operands operands = {file};
  if (access.positioning == Positioning::offset)
    operands.push_back(number(transfer.offset).as("offset"));
  operands.insert(operands.end(), {transfer.buffer, number(transfer.count).as("count"),
                                   stage.type(*transfer.datatype).as("datatype")});
  if (access.form != Form::split)
    operands.push_back(access.form == Form::blocking ? status : output(request));
  if (!stage.call(access.name(), operands)) return false;
  if (access.form == Form::nonblocking)
    return stage.then("MPI_Wait", {in_and_out(request), status});
  return access.form == Form::blocking ||
         stage.then(stem_of(access) + "_end", {file, transfer.buffer, status});
}

}  // namespace commtest::suites::io
