#include "core/imports/mpi_use.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/imports/link_map.hpp"
#include "core/imports/spelling.hpp"
#include "core/support/errors.hpp"

namespace commtest::imports {
namespace {

// What one program and its libraries take.
struct Taken {
  std::set<std::string> functions;
  std::set<std::string> handles;
  bool imports_function = false;
  bool hides_handles = false;
  bool opens_libraries = false;

  void add(const ElfFile& file) {
    opens_libraries = opens_libraries || file.opens_libraries;
    bool calls_mpi = false;
    for (const std::string& symbol : file.imported) {
      const std::string key = function_key(symbol);
      if (key.empty()) continue;
      calls_mpi = true;
      functions.insert(key);
      // These give predefined handles that no symbol names.
      hides_handles =
          hides_handles || is_fortran(symbol) ||
          matches_any(key, {"type_f2c", "op_f2c", "type_fromint", "op_fromint", "type_match_size",
                            "type_create_f90_*", "type_get_value_index"});
    }
    imports_function = imports_function || calls_mpi;
    // An executable defines its own copy of each handle that it uses.
    for (const auto* symbols : {&file.imported, &file.defined}) {
      std::ranges::copy_if(*symbols, std::inserter(handles, handles.end()),
                           [](const std::string& symbol) { return symbol.starts_with("ompi_"); });
    }
    for (const std::string& name : file.spelt_out) {
      if (functions.insert(function_key(name)).second) hides_handles = true;
    }
  }
};

std::string why_unknown(const LinkMap& map, const Taken& taken) {
  const ElfFile& program = map.files.front();
  if (program.kind == ElfFile::Kind::script)
    return "it is a script; name the programs or libraries that it runs";
  if (program.kind == ElfFile::Kind::stripped_of_sections)
    return "it is stripped of its table of symbols";
  if (program.kind == ElfFile::Kind::static_program || program.needed.empty())
    return "it is statically linked";
  if (holds_mpi(program)) return "the MPI library is linked into it";
  if (!map.trouble.empty()) return map.trouble;
  if (taken.imports_function) return "";
  return taken.opens_libraries
             ? "it imports no MPI function, and may open MPI at run time"
             : "it imports no MPI function, so it has MPI linked in and stripped, or uses none";
}

LinkMap link_map_of_program(const std::string& path) {
  try {
    return link_map_of(path);
  } catch (const NoProgram& flaw) {
    throw UsageError(fmt::format("--program {} {}", path, flaw.what()));
  }
}

}  // namespace

MpiUse::MpiUse(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const LinkMap map = link_map_of_program(path);
    Taken taken;
    for (const ElfFile& file : map.files) taken.add(file);
    programs_.push_back({.path = path,
                         .cannot_tell = why_unknown(map, taken),
                         .functions = static_cast<int>(taken.functions.size()),
                         .libraries = static_cast<int>(map.files.size()) - 1,
                         .opens_libraries = taken.opens_libraries});
    shows_handles_ = shows_handles_ && !taken.hides_handles && !taken.handles.empty();
    has_executable_ = has_executable_ || map.files.front().is_executable;
    functions_.merge(taken.functions);
    handles_.merge(taken.handles);
  }
}

bool MpiUse::may_use(const std::string& name) const {
  if (is_handle(name)) {
    const std::optional<std::string> symbol = open_mpi_symbol(name);
    return !shows_handles_ || !symbol || handles_.contains(*symbol);
  }
  const std::string glob = function_key(name);
  return glob.empty() || std::ranges::any_of(functions_, [&](const std::string& key) {
           return glob_matches(glob, key);
         });
}

std::vector<std::string> MpiUse::lacking_for(const report::KnownDefect& defect) const {
  if (std::ranges::any_of(programs_, [](const auto& one) { return !one.cannot_tell.empty(); }))
    return {};
  // The caller of a library may pass it any communicator, datatype or operator.
  std::vector<std::vector<std::string>> lists = {defect.functions};
  if (has_executable_) lists.insert(lists.end(), defect.also_uses.begin(), defect.also_uses.end());
  for (const std::vector<std::string>& names : lists) {
    if (!names.empty() &&
        std::ranges::none_of(names, [&](const std::string& name) { return may_use(name); }))
      return names;
  }
  return {};
}

void MpiUse::mark(report::KnownDefect& defect) const {
  if (!programs_.empty()) defect.touches_program = lacking_for(defect).empty();
}

void MpiUse::mark(report::Report& report, const std::vector<report::KnownDefect>& on_record) const {
  if (programs_.empty()) return;
  report.programs = programs_;
  change_defects(report, [&](report::KnownDefect& defect) { mark(defect); });
  const std::vector<report::KnownDefect> shown = defects_in(report);
  report.further_defects.clear();
  for (const report::KnownDefect& defect : on_record) {
    if (std::ranges::count(shown, defect) == 0 && lacking_for(defect).empty())
      report.further_defects.push_back(defect.id);
  }
}

}  // namespace commtest::imports
