#pragma once

namespace commtest::harness {

// How the workers of a job start MPI.
enum class Start {
  init,  // MPI_Init
  // MPI_Init_thread with this level
  single,
  funneled,
  serialized,
  multiple,
  // Not at all: the job's one case starts and ends MPI itself. Ranks are
  // numbered as the launcher says, and each speaks to the driver for itself.
  none,
};

// "MPI_THREAD_MULTIPLE"; empty for a start that names no level.
constexpr const char* level_name(Start start) {
  switch (start) {
    case Start::single:
      return "MPI_THREAD_SINGLE";
    case Start::funneled:
      return "MPI_THREAD_FUNNELED";
    case Start::serialized:
      return "MPI_THREAD_SERIALIZED";
    case Start::multiple:
      return "MPI_THREAD_MULTIPLE";
    default:
      return "";
  }
}

}  // namespace commtest::harness
