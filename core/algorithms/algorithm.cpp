#include "core/algorithms/algorithm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/support/text.hpp"

namespace commtest::algorithms {
namespace {

// No collective's own name begins so.
bool is_nonblocking(const std::string& function) { return function.starts_with('i'); }

std::string mpi_name(std::string function) {
  function.front() = static_cast<char>(std::toupper(function.front()));
  return "MPI_" + function;
}

bool can_join(const Algorithm& newcomer, const Pack& pack) {
  return std::ranges::all_of(pack, [&](const Algorithm* member) {
    const auto agrees = [&](const auto& setting) {
      const auto same = member->environment.find(setting.first);
      return same == member->environment.end() || same->second == setting.second;
    };
    return member->company == newcomer.company && member->function != newcomer.function &&
           std::ranges::all_of(newcomer.environment, agrees);
  });
}

}  // namespace

std::string Algorithm::name() const {
  return function + "/" + component + (is_component() ? "" : "/" + choice);
}

std::string Algorithm::collective() const {
  return mpi_name(function.substr(is_nonblocking(function) ? 1 : 0));
}

std::vector<std::string> Algorithm::calls() const {
  if (is_component()) return {};
  std::vector<std::string> all = {mpi_name(function), mpi_name(function) + "_c"};
  if (serves_persistent) all.insert(all.end(), {collective() + "_init", collective() + "_init_c"});
  return all;
}

bool Algorithm::serves(const std::string& call) const {
  return std::ranges::count(calls(), call) > 0;
}

bool Algorithm::competes_with(const Algorithm& other) const {
  return this != &other && function == other.function && is_inter() == other.is_inter();
}

bool Algorithm::is_forced_with(const Algorithm& other) const {
  return std::ranges::includes(other.environment, environment);
}

std::string Algorithm::settings() const {
  std::vector<std::string> words;
  words.reserve(environment.size());
  for (const auto& [name, value] : environment) words.push_back(fmt::format("{}={}", name, value));
  return shell_line(words);
}

std::string Algorithm::why_not_in(const report::Run& run) const {
  const auto hosts = std::ssize(run.hosts);
  if (limit == Limit::two_ranks && run.ranks != 2) return "they are for 2 ranks: run with -n 2";
  if (limit == Limit::one_host && hosts > 1) return "they are for one host";
  if (limit == Limit::full_hosts && (hosts < 2 || run.ranks < 2 * hosts))
    return "they are for several hosts with 2 or more ranks each";
  return limit == Limit::gpu ? "they are for buffers on a GPU" : "";
}

std::vector<Pack> packs_of(Pack all) {
  // The first algorithms of a collective are often built on another, which must then take any
  // operator.
  std::ranges::stable_sort(all, {}, &Algorithm::limit);
  std::vector<Pack> packs;
  for (const Algorithm* algorithm : all) {
    const auto open =
        std::ranges::find_if(packs, [&](const Pack& pack) { return can_join(*algorithm, pack); });
    (open == packs.end() ? packs.emplace_back() : *open).push_back(algorithm);
  }
  return packs;
}

harness::Variant forcing(const Pack& pack, harness::Variant variant) {
  for (const Algorithm* algorithm : pack) {
    variant.algorithms.push_back(algorithm->name());
    for (const auto& [name, value] : algorithm->environment) variant.environment[name] = value;
    variant.controls.insert(algorithm->controls.begin(), algorithm->controls.end());
  }
  variant.label = pack.front()->name();
  if (pack.size() > 1) variant.label += fmt::format(" and {} more", pack.size() - 1);
  return variant;
}

}  // namespace commtest::algorithms
