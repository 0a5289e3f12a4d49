#pragma once

#include <mpi.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "suites/env/topics.hpp"

// The tool interface. Its calls return codes of their own, and never an error class.
#define CHECK_TOOL(t, call, expected) \
  ::commtest::suites::env::check_tool_code((t), #call, ((t).entering(#call), (call)), (expected))

namespace commtest::suites::env {

bool check_tool_code(Context& t, const char* call, int code, int expected);

// The name that a call gives, held to the convention for strings: the length alone, the whole, and
// a piece. None if the thing is no longer there, which a library may say of any index.
using GetText = std::function<int(char* text, int* length)>;
std::optional<std::string> tool_text(Context& t, const char* call, const GetText& get);

struct ToolVariable {
  int index = 0;
  std::string name;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
  int binding = -1;
  int scope = -1;  // of a control variable; the rest are of a performance variable
  int its_class = -1;
  int is_read_only = -1;
  int is_continuous = -1;
  int is_atomic = -1;
};

// Each judges what the library lists, and how it finds it by name.
std::vector<ToolVariable> control_variables(Context& t);
std::vector<ToolVariable> performance_variables(Context& t);
void check_categories(Context& t);
void check_events(Context& t);

}  // namespace commtest::suites::env
