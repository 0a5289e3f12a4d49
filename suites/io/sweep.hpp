#pragma once

#include "suites/io/folder.hpp"
#include "suites/io/trial.hpp"
#include "suites/kit/sweep.hpp"

namespace commtest::suites::io {

class FileSweep : public Sweep {
 public:
  FileSweep(Context& t, Folder& folder, std::uint64_t seed = 1);

  // A typical call moves about so many bytes, but one element at least, or none for 0. The lesser
  // choices take turns, in an order that is the same in every run and at every size of the job.
  Trial draw(const Access& access, const Types& types, Layout layout, std::int64_t bytes);
  Layout any_layout();

  void run(Trial trial);

 private:
  Folder& folder_;
};

}  // namespace commtest::suites::io
