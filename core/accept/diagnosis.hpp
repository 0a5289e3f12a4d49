#pragma once

#include <vector>

#include "core/accept/evidence.hpp"

namespace commtest::accept {

// Slowness is blamed only after this many retries, with as many controls beside them.
constexpr int kRetries = 3;

enum class Fault { none, slow, lossy, unreachable, corrupt };

// Other traffic can cause these too, so they count only if retries show them.
constexpr bool may_be_noise(Fault fault) { return fault == Fault::slow || fault == Fault::lossy; }

// What the members of one peer group are held to.
struct Reference {
  Figures typical{};
  Figures peers{};     // `typical`, or the controls where they were slower; none for a lone member
  Figures baseline{};  // none if the baseline lacks this group
  Figures at_best{};   // `typical`, or the best control: what is held against the baseline
  Standard standard;
  double loss = 0;  // the share of TCP's segments that its better links lose

  bool breaks_limit(int figure, double value) const;
  bool is_slow(int figure, double value) const;
  bool has_regressed(int figure) const;
};

struct Suspect {
  Pair subject;
  Fault fault = Fault::none;
  // The records that show it. A host is suspected for its own record, for several links, or with
  // none as the only one that saw a wrong result.
  std::vector<int> records;
  int links = 0;  // for a host suspected for links: how many it has that could have shown it
  int retries = 0;
  bool confirmed = false;
};

struct Diagnosis {
  std::vector<Reference> references;  // parallel to Evidence::groups()
  std::vector<Fault> faults;          // parallel to Evidence::records()
  std::vector<Fault> losses;          // likewise, `lossy` or `none`: a slow link may be lossy too
  std::vector<Suspect> suspects;      // no link among them is explained by a host among them
  std::string widespread;             // a wrong result that follows no host or link, if any

  Fault fault_of(int record) const {
    return faults[record] != Fault::none ? faults[record] : losses[record];
  }
};

// Rank 0 uses this to choose what to measure next, and the driver to conclude.
Diagnosis diagnose(const Evidence& evidence, const Criteria& criteria);

}  // namespace commtest::accept
