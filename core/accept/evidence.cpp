#include "core/accept/evidence.hpp"

#include "core/support/text.hpp"

namespace commtest::accept {
namespace {

// A slow host makes all its links slow, so in a small cluster the median link may be a slow one.
// Each host therefore votes with one of its better links.
double typical_figure(const Evidence& evidence, const PeerGroup& group, int figure) {
  std::vector<std::vector<double>> by_host(evidence.host_count());
  for (const int index : group.records) {
    const Record& record = evidence.records()[index];
    by_host[record.pair.low].push_back(record.screened[figure]);
    by_host[record.pair.high].push_back(record.screened[figure]);
  }
  std::vector<double> votes;
  votes.reserve(by_host.size());
  for (auto& values : by_host) votes.push_back(quantile(figure, std::move(values), 0.7));
  return quantile(figure, std::move(votes), 0.5);
}

}  // namespace

Evidence::Evidence(std::vector<HostProfile> hosts)
    : hosts_(std::move(hosts)),
      has_pods_(std::ranges::any_of(hosts_,
                                    [&](const HostProfile& h) { return h.pod != hosts_[0].pod; })),
      links_of_(hosts_.size()) {}

void Evidence::add(const Measurement& measurement) {
  Record& record = record_of(measurement.probe.pair);
  const Purpose purpose = measurement.probe.purpose;
  if (measurement.figures[kRate] > record.best[kRate]) record.where = measurement.where;
  record.best = better(record.best, measurement.figures);
  if (purpose == Purpose::screen) record.screened = better(record.screened, measurement.figures);
  if (purpose == Purpose::retry && record.retries++ == 0) record.segments = {};
  record.segments = record.segments + measurement.segments;
  if (purpose == Purpose::control) groups_[record.group].controls.push_back(measurement.figures);
  if (record.corruption.empty()) record.corruption = measurement.corruption;
  record.silences = measurement.silence.empty() ? 0 : record.silences + 1;
  if (record.silences > 0) record.silence = measurement.silence;
}

const Record* Evidence::find(Pair pair) const {
  const auto found = index_.find(pair);
  return found == index_.end() ? nullptr : &records_[found->second];
}

std::vector<Figures> Evidence::typical() const {
  std::vector<Figures> figures;
  figures.reserve(groups_.size());
  for (const PeerGroup& group : groups_) {
    figures.emplace_back();
    for (const int figure : kFigures) figures.back()[figure] = typical_figure(*this, group, figure);
  }
  return figures;
}

Record& Evidence::record_of(Pair pair) {
  const auto [entry, is_new] = index_.emplace(pair, static_cast<int>(records_.size()));
  const int index = entry->second;
  if (!is_new) return records_[index];

  const std::string name = group_name(pair);
  auto group = std::ranges::find(groups_, name, &PeerGroup::name);
  if (group == groups_.end()) group = groups_.insert(group, {name, pair.is_link()});
  group->records.push_back(index);
  if (pair.is_link()) {
    links_of_[pair.low].push_back(index);
    links_of_[pair.high].push_back(index);
  }
  records_.push_back({pair, static_cast<int>(group - groups_.begin())});
  return records_.back();
}

std::string Evidence::group_name(Pair pair) const {
  if (!pair.is_link()) return "hosts with " + counted(hosts_[pair.low].ranks, "rank");
  if (!has_pods_) return "links";
  const bool same_pod = hosts_[pair.low].pod == hosts_[pair.high].pod;
  return same_pod ? "links inside a pod" : "links between pods";
}

}  // namespace commtest::accept
