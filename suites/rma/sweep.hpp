#pragma once

#include <functional>
#include <string>

#include "suites/kit/sweep.hpp"
#include "suites/rma/trial.hpp"

namespace commtest::suites::rma {

// Draws one-sided trials, and runs them on windows of one flavour.
class WindowSweep : public Sweep {
 public:
  WindowSweep(harness::Context& t, const Communicator& comm, std::string name, Flavour flavour);

  // Collective. The trials of `body` share one window. Any other trial makes its own.
  void on_one_window(std::int64_t bytes, int unit, const std::function<void()>& body);

  // Two descriptions of the same data. The lesser choices take turns, in an order that is the same
  // in every run. A function without counts gets one element of a predefined type instead.
  Trial draw(const Function& function, const Description& origin, const Description& target);
  // The same; an accumulate gets another typing if it cannot take this one.
  Trial draw(const Function& function, const Typing& typing, Amount amount);

  // Sets the synchronisation, if the function can be used under it.
  bool synchronise(Trial& trial, const Synchronisation& sync);

  // Finds the trial a place in the shared window, and runs it.
  void run(Trial trial);
  void run_as_placed(const Trial& trial);
  void run_on_own_window(const Trial& trial);

  Flavour flavour() const { return plan_.flavour; }
  bool has_large_counts() const { return has_large_counts_; }

 private:
  StagedWindow make_window(Stage& stage, const WindowPlan& plan) const;

  WindowPlan plan_;
  const StagedWindow* window_ = nullptr;
  bool has_large_counts_;
};

// Collective over the world. Shared windows span the ranks of `shape` that are on one host. The
// case is `unsupported` if the library makes no window of this flavour.
void sweep_on(harness::Context& t, Flavour flavour, const CommShape& shape,
              const std::function<void(WindowSweep&)>& body);

}  // namespace commtest::suites::rma
