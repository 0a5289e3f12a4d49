#pragma once

#include <poll.h>

#include <vector>

// The driver takes SIGINT, SIGTERM and SIGHUP as a request to stop, and sees them only between
// steps of its work, so that no report is left half made.
namespace commtest::launch {

void watch_signals();

// The signal that asked for a stop; 0 if none has.
int stop_signal();

// Returns when a descriptor is ready, a child ends, a stop is asked for, or after `seconds`.
void wait_for_event(std::vector<pollfd>& descriptors, double seconds);

// For a child, which must start with the usual handling.
void restore_signals();

}  // namespace commtest::launch
