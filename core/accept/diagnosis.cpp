#include "core/accept/diagnosis.hpp"

#include <optional>
#include <set>

namespace commtest::accept {
namespace {

// A link is lossy only above all of these. TCP takes segments that come out of order for lost, and
// does not always learn better: a sound link between busy hosts shows over 0.1%.
constexpr double kLeastLoss = 0.003;
constexpr double kTimesPeersLoss = 10;
constexpr int kFewestLost = 4;

Figures median(const std::vector<Figures>& samples) {
  Figures middle{};
  for (const int figure : kFigures) {
    std::vector<double> values;
    values.reserve(samples.size());
    for (const Figures& sample : samples) values.push_back(sample[figure]);
    middle[figure] = quantile(figure, std::move(values), 0.5);
  }
  return middle;
}

Reference reference(const PeerGroup& group, const Figures& typical, const Standard& standard) {
  Reference result{.typical = typical, .at_best = typical, .standard = standard};
  if (group.records.size() > 1) {
    const bool controlled = group.controls.size() >= kRetries;
    result.peers = controlled ? worse(typical, median(group.controls)) : typical;
  }
  for (const Figures& control : group.controls) result.at_best = better(result.at_best, control);
  if (const auto old = standard.baseline.find(group.name); old != standard.baseline.end()) {
    result.baseline = old->second;
  }
  return result;
}

Fault fault_of(const Record& record, const Reference& reference) {
  if (!record.corruption.empty()) return Fault::corrupt;
  if (record.silences > 0) return Fault::unreachable;
  const auto slow = [&](int figure) { return reference.is_slow(figure, record.best[figure]); };
  return std::ranges::any_of(kFigures, slow) ? Fault::slow : Fault::none;
}

double usual_loss(const Evidence& evidence, const PeerGroup& group) {
  std::vector<double> losses;
  for (const int index : group.records) {
    const Segments segments = evidence.records()[index].segments;
    if (segments.sent > 0) losses.push_back(std::max(segments.loss(), 0.0));
  }
  std::ranges::sort(losses);
  return losses.empty() ? 0 : losses[losses.size() / 4];
}

Fault loss_of(const Record& record, const Reference& reference) {
  return record.segments.lost > kFewestLost &&
                 record.segments.loss() > std::max(kLeastLoss, kTimesPeersLoss * reference.loss)
             ? Fault::lossy
             : Fault::none;
}

// Finds the hosts that explain links with one fault, among the links of one group or of all.
class HostSearch {
 public:
  HostSearch(const Evidence& evidence, const std::vector<Fault>& faults, Fault fault,
             std::optional<int> group)
      : evidence_(evidence), faults_(faults), fault_(fault), group_(group) {}

  std::vector<Suspect> run() const {
    std::map<int, Suspect> candidates;
    for (int host = 0; host < evidence_.host_count(); ++host) {
      if (auto suspect = candidate(host)) candidates.emplace(host, std::move(*suspect));
    }
    std::vector<Suspect> suspects;
    for (const auto& entry : candidates) {
      const Suspect& suspect = entry.second;
      const auto leads_to_candidate = [&](int link) {
        return candidates.contains(evidence_.records()[link].pair.other_than(entry.first));
      };
      // A sound host among many bad ones has mostly bad links too, but only to them.
      const bool has_alibi = std::ssize(suspect.records) < suspect.links &&
                             std::ranges::all_of(suspect.records, leads_to_candidate);
      if (!has_alibi) suspects.push_back(suspect);
    }
    return suspects;
  }

 private:
  std::optional<Suspect> candidate(int host) const {
    Suspect suspect{{host, host}, fault_};
    int clean_retries = 0;
    for (const int link : evidence_.links_of(host)) {
      const Record& record = evidence_.records()[link];
      if (group_ && record.group != *group_) continue;
      if (faults_[link] == fault_) {
        suspect.records.push_back(link);
        suspect.retries += record.retries;
      } else if (faults_[link] == Fault::none) {
        clean_retries += record.retries;
      } else if (fault_ == Fault::slow) {
        continue;  // a broken link says nothing of speed
      }
      ++suspect.links;
    }
    const auto bad = std::ssize(suspect.records);
    if (bad < 2) return std::nullopt;
    // Corruption may be rare, so two links that share a host are enough.
    if (fault_ != Fault::corrupt && 4 * bad < 3 * suspect.links) return std::nullopt;
    if (may_be_noise(fault_) && clean_retries > suspect.retries) return std::nullopt;
    suspect.confirmed = !may_be_noise(fault_) || suspect.retries >= kRetries;
    return suspect;
  }

  const Evidence& evidence_;
  const std::vector<Fault>& faults_;
  Fault fault_;
  std::optional<int> group_;
};

// A host and its fault.
using Explanations = std::set<std::pair<int, Fault>>;

std::vector<Suspect> hosts_behind_links(const Evidence& evidence, const std::vector<Fault>& faults,
                                        Explanations& explained) {
  std::vector<Suspect> suspects;
  const auto search = [&](Fault fault, std::optional<int> group) {
    for (Suspect& suspect : HostSearch(evidence, faults, fault, group).run()) {
      if (explained.emplace(suspect.subject.low, fault).second) {
        suspects.push_back(std::move(suspect));
      }
    }
  };
  search(Fault::corrupt, std::nullopt);
  search(Fault::unreachable, std::nullopt);
  for (int group = 0; group < std::ssize(evidence.groups()); ++group) {
    if (evidence.groups()[group].is_link) search(Fault::slow, group);
  }
  return suspects;
}

// Loss makes links slow too, now and then, so a lossy host explains its slow links.
std::vector<Suspect> lossy_hosts(const Evidence& evidence, const std::vector<Fault>& losses,
                                 Explanations& explained) {
  std::vector<Suspect> suspects = HostSearch(evidence, losses, Fault::lossy, std::nullopt).run();
  for (const Suspect& suspect : suspects) {
    for (const Fault fault : {Fault::lossy, Fault::slow})
      explained.emplace(suspect.subject.low, fault);
  }
  return suspects;
}

bool is_confirmed(const Record& record, Fault fault) {
  if (fault == Fault::corrupt) return true;
  return fault == Fault::unreachable ? record.silences > 1 : record.retries >= kRetries;
}

// Hardware corrupts data in a few places. Wrong results all over are the library's.
void weigh_corruption(const Evidence& evidence, Diagnosis& diagnosis) {
  const auto is_corrupt = [](const Suspect& suspect) { return suspect.fault == Fault::corrupt; };
  int hosts = 0;
  int links = 0;
  std::string example;
  for (const Suspect& suspect : diagnosis.suspects) {
    if (!is_corrupt(suspect)) continue;
    ++(suspect.subject.is_link() ? links : hosts);
    example = evidence.records()[suspect.records.front()].corruption;
  }
  const auto& sightings = evidence.sightings();
  const bool is_located = hosts + links > 0 && 2 * hosts <= evidence.host_count() && links < 2 &&
                          !(links == 1 && evidence.host_count() == 2 && sightings.size() == 2);
  if (is_located) return;
  if (hosts + links == 0 && sightings.size() == 1 && evidence.host_count() > 1) {
    const int host = sightings.begin()->first;
    diagnosis.suspects.push_back({{host, host}, Fault::corrupt, {}, 0, 0, true});
    return;
  }
  std::erase_if(diagnosis.suspects, is_corrupt);
  diagnosis.widespread = sightings.empty() ? example : sightings.begin()->second;
}

}  // namespace

bool Reference::breaks_limit(int figure, double value) const {
  return slowdown(figure, value, standard.limit[figure]) > 1;
}

bool Reference::is_slow(int figure, double value) const {
  return breaks_limit(figure, value) ||
         slowdown(figure, value, peers[figure]) > standard.tolerance[figure];
}

bool Reference::has_regressed(int figure) const {
  return slowdown(figure, at_best[figure], baseline[figure]) > standard.tolerance[figure];
}

Diagnosis diagnose(const Evidence& evidence, const Criteria& criteria) {
  Diagnosis result;
  const std::vector<Figures> typical = evidence.typical();
  for (const PeerGroup& group : evidence.groups()) {
    result.references.push_back(
        reference(group, typical[result.references.size()], criteria.of(group.is_link)));
    result.references.back().loss = usual_loss(evidence, group);
  }
  for (const Record& record : evidence.records()) {
    result.faults.push_back(fault_of(record, result.references[record.group]));
    result.losses.push_back(loss_of(record, result.references[record.group]));
  }
  Explanations explained;
  result.suspects = hosts_behind_links(evidence, result.faults, explained);
  std::ranges::move(lossy_hosts(evidence, result.losses, explained),
                    std::back_inserter(result.suspects));
  for (const bool links : {false, true}) {
    for (int index = 0; index < std::ssize(evidence.records()); ++index) {
      const Record& record = evidence.records()[index];
      const Fault fault = result.fault_of(index);
      if (fault == Fault::none || record.pair.is_link() != links) continue;
      if (explained.contains({record.pair.low, fault}) ||
          explained.contains({record.pair.high, fault})) {
        continue;
      }
      // Wrong sums on a host explain its corrupt links, but slow memory explains no slow link.
      if (!links && fault != Fault::slow) explained.emplace(record.pair.low, fault);
      result.suspects.push_back(
          {record.pair, fault, {index}, 0, record.retries, is_confirmed(record, fault)});
    }
  }
  weigh_corruption(evidence, result);
  return result;
}

}  // namespace commtest::accept
