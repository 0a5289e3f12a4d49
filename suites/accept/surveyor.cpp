#include "suites/accept/surveyor.hpp"

#include <fmt/format.h>

#include "core/accept/burn_in.hpp"
#include "core/accept/check_survey.hpp"
#include "core/accept/port_findings.hpp"
#include "core/accept/wording.hpp"
#include "core/support/clock.hpp"
#include "suites/accept/questions.hpp"

namespace commtest::suites::accept {
namespace {

using commtest::accept::CheckResult;
using commtest::accept::Fault;

constexpr int kMostPlainStreams = 5;  // over each interface
// A checker waits so long for a program that cannot die, as on a hung file system.
constexpr double kSecondsToEndCheck = 10;

constexpr double kSecondsOfTraffic = 1;  // between two signs of life in a burn-in
constexpr double kSpeedChecks = 20;      // in a long burn-in
constexpr double kLeastSecondsBetweenSpeedChecks = 4;
constexpr double kMilestones = 10;

}  // namespace

Surveyor::Surveyor(harness::Context& t, Coordinator& coordinator, const Options& options)
    : t_(t),
      coordinator_(coordinator),
      options_(options),
      discovery_(coordinator.discover_hosts()) {}

commtest::accept::Survey Surveyor::plan_of(Stage stage) const {
  return {stage, options_.criteria, t_.settings().thorough, t_.settings().seed};
}

std::vector<int> Surveyor::all_hosts() const {
  return commtest::accept::first_numbers(discovery_.hosts.size());
}

void Surveyor::require_answers() {
  const RankSet& silent = discovery_.absent.empty() ? coordinator_.stuck() : discovery_.absent;
  if (!silent.empty()) t_.give_up("no answer from " + silent.phrase(), silent);
}

std::vector<Json> Surveyor::ask(const std::vector<int>& hosts, const Json& question,
                                double seconds) {
  require_answers();
  std::vector<Json> answers = coordinator_.ask(hosts, question, seconds);
  require_answers();
  return answers;
}

Surveyor::Evidence Surveyor::survey(Stage stage) {
  Evidence evidence(discovery_.hosts);
  const std::vector<Measurement> detours = coordinator_.detours();
  for (const Measurement& detour : detours) evidence.add(detour);
  t_.publish(measurements_entry(detours));
  conduct(plan_of(stage), evidence,
          [&](const Round& round) { return coordinator_.measure(stage, round); });
  require_answers();
  for (const auto& record : evidence.records()) {
    if (record.silences == 0) continue;
    t_.give_up(fmt::format("{} does not answer: {}", title_of(evidence.hosts(), record.pair),
                           record.silence),
               {});
  }
  t_.passed(1 + std::ssize(evidence.records()));
  return evidence;
}

void Surveyor::read_ports(Moment moment) {
  if (discovery_.hosts.size() < 2) return;
  commtest::accept::Readings readings;
  auto host = discovery_.hosts.begin();
  for (const Json& counters : ask(all_hosts(), counters_question()))
    readings[host++->name] = counters;
  ports_.add(moment, readings);
  t_.publish(readings_entry(moment, readings));
}

Surveyor::Evidence Surveyor::survey_links() {
  read_ports(Moment::before_links);
  Evidence evidence = survey(Stage::links);
  read_ports(Moment::after_links);
  return evidence;
}

// Between the hosts of the best link, so that a slow host does not pass for a slow network.
void Surveyor::compare_interfaces(const Evidence& evidence) {
  if (evidence.records().empty()) return;
  const auto rate = [](const auto& record) { return record.best[commtest::accept::kRate]; };
  const auto [sender, receiver] = std::ranges::max_element(evidence.records(), {}, rate)->pair;
  const auto& far = ports_.uses().at(discovery_.hosts[receiver].name);
  std::vector<std::string> names =
      interfaces_to_compare(ports_.uses().at(discovery_.hosts[sender].name), far);
  std::map<std::string, double> rates;
  const auto is_in_doubt = [&] {
    const auto [slow, fast] =
        std::ranges::minmax(names, {}, [&](auto& name) { return rates[name]; });
    return rates[fast] >= least_plain_gain(options_.criteria) * rates[slow];
  };
  for (int stream = 0; stream < kMostPlainStreams && names.size() > 1 && is_in_doubt(); ++stream) {
    for (const std::string& name : names) {
      const std::uint32_t address = far.ports.at(name).address;
      const std::uint16_t port = ask({receiver}, listen_question(address)).front();
      const double reached = ask({sender}, stream_question(address, port)).front();
      rates[name] = std::max(rates[name], reached);
    }
    std::erase_if(names, [&](const std::string& name) { return rates[name] == 0; });
  }
  if (!rates.empty()) t_.publish(commtest::accept::plain_rates_entry(rates));
}

std::vector<Measurement> Surveyor::load(const Round& round) {
  std::vector<Measurement> all = coordinator_.measure(Stage::load, round);
  for (const Measurement& one : all) {
    if (one.silence.empty() && one.corruption.empty()) continue;
    t_.publish(
        commtest::accept::measurements_entry({{one.probe, {}, one.silence, one.corruption}}));
    if (one.silence.empty()) continue;
    t_.give_up(fmt::format("with all links loaded, {} does not answer: {}",
                           title_of(discovery_.hosts, one.probe.pair), one.silence),
               {});
  }
  return all;
}

void Surveyor::survey_network() {
  const Evidence evidence = survey_links();
  compare_interfaces(evidence);
  const auto halves =
      load_halves(evidence, plan_of(Stage::load), [&](const Round& round) { return load(round); });
  if (halves) t_.publish(halves_entry(*halves));
}

void Surveyor::locate(const std::map<int, std::string>& sightings) {
  t_.publish(commtest::accept::sightings_entry(sightings));
  survey(Stage::traffic);
}

void Surveyor::check_traffic() {
  require_answers();
  if (const auto sightings = coordinator_.carry_traffic(0); !sightings.empty()) locate(sightings);
  require_answers();
  read_ports(Moment::later);
  t_.passed();
}

void Surveyor::run_site_checks() {
  for (const commtest::accept::SiteCheck& check : options_.checks) {
    t_.publish({{"activity", "the check " + check.name}, {"milestone", false}});
    const auto run = [&](const std::vector<int>& hosts) {
      const std::vector<Json> answers =
          ask(hosts, check_question(check), check.timeout_seconds + kSecondsToEndCheck);
      return std::vector<CheckResult>(answers.begin(), answers.end());
    };
    t_.publish(check_entry(conduct_check(check, std::ssize(discovery_.hosts), run)));
    t_.passed(std::ssize(discovery_.hosts));
  }
}

// A new look at hosts and links, which returns the gravest fault.
Fault Surveyor::check_speed() {
  t_.publish(discovery_entry(discovery_));
  Fault gravest = Fault::none;
  for (const Evidence& evidence : {survey(Stage::hosts), survey_links()}) {
    const auto diagnosis = diagnose(evidence, options_.criteria);
    for (int record = 0; record < std::ssize(evidence.records()); ++record)
      gravest = std::max(gravest, diagnosis.fault_of(record));
  }
  return gravest;
}

void Surveyor::burn_in() {
  const double start = monotonic_seconds() - options_.burnt;
  const auto burnt = [&] { return monotonic_seconds() - start; };
  const double interval =
      std::max(options_.duration / kSpeedChecks, kLeastSecondsBetweenSpeedChecks);
  double next_check = burnt() + interval;
  for (bool is_sound = true; is_sound && burnt() < options_.duration;) {
    require_answers();
    tell_progress(burnt());
    const auto sightings = coordinator_.carry_traffic(kSecondsOfTraffic);
    tell_progress(burnt());
    if (!sightings.empty()) {
      t_.publish(discovery_entry(discovery_));
      return locate(sightings);
    }
    if (burnt() < std::min(next_check, options_.duration)) continue;
    Fault fault = check_speed();
    if (may_be_noise(fault)) fault = check_speed();
    is_sound = fault != Fault::corrupt;
    next_check = burnt() + interval;
  }
  tell_progress(burnt());
  require_answers();
}

void Surveyor::tell_progress(double seconds) {
  const auto milestone = static_cast<int>(std::min(1.0, seconds / options_.duration) * kMilestones);
  t_.publish(commtest::accept::progress_entry(seconds, options_.duration,
                                              std::exchange(milestone_, milestone) != milestone));
}

}  // namespace commtest::suites::accept
