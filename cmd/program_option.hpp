#pragma once

#include <CLI/CLI.hpp>

#include <string>
#include <vector>

namespace commtest::cmd {

inline void add_program_option(CLI::App& app, std::vector<std::string>& paths) {
  app.add_option(
         "--program", paths,
         "Mark the defects that this executable or shared library can meet; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

}  // namespace commtest::cmd
