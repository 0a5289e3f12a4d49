#pragma once

#include "core/support/descriptor.hpp"

namespace commtest::worker {

// For a rank of the user's job that cannot reach the driver. A child keeps the end of what the
// library prints, and passes it on to the launcher only if the rank ends without discard().
class HeldOutput {
 public:
  HeldOutput();  // comes before MPI_Init, and before any thread starts

  void begin() const;
  void discard() const;

 private:
  Descriptor to_keeper_;
};

}  // namespace commtest::worker
