#include "cmd/modules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "cmd/build_facts.hpp"
#include "core/loader/abi.hpp"
#include "core/loader/module.hpp"
#include "core/support/errors.hpp"
#include "suites/names.hpp"

namespace commtest::cmd {
namespace {

const suites::Module& load(const EmbeddedFile& image) {
  return *static_cast<const suites::Module*>(loader::load_module(image, suites::kModuleSymbol));
}

}  // namespace

const suites::Module& catalogue() {
  static const suites::Module& module = load(module_images().front());
  return module;
}

harness::Cases suite_cases(const std::string& suite, const harness::Settings& settings) {
  harness::Cases cases = catalogue().cases(settings);
  std::erase_if(cases, [&](const harness::Case& test) { return test.suite() != suite; });
  return cases;
}

harness::Cases conformance_cases(const harness::Settings& settings) {
  harness::Cases cases = catalogue().cases(settings);
  std::erase_if(
      cases, [](const harness::Case& test) { return !suites::is_conformance_suite(test.suite()); });
  return cases;
}

const suites::Module& module_for(const std::string& abi, const std::string& library) {
  std::error_code absent;
  // A library of no known family is served only by a module built from its own mpi.h.
  const bool is_pinned = std::filesystem::equivalent(library, pinned_library(), absent);
  for (const EmbeddedFile& image : module_images()) {
    if (is_pinned || (image.name == abi && abi != "other")) return load(image);
  }
  throw UsageError(fmt::format(
      "{} has {}, but this commtest serves only {}. Use the portable package, which serves Open "
      "MPI's, MPICH's and the standard one, or build commtest with that library's mpicc on PATH",
      library, loader::describe_abi(abi), served_abis()));
}

std::string served_abis() {
  std::vector<std::string> names;
  for (const EmbeddedFile& image : module_images()) {
    names.push_back(image.name == "other" ? pinned_library()
                                          : loader::describe_abi(std::string(image.name)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace commtest::cmd
