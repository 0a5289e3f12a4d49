#include "suites/bench/control.hpp"

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <random>

#include "suites/bench/stopwatch.hpp"

namespace commtest::suites::bench {
namespace {

constexpr std::size_t kPage = kit::Arena::kPage;
// Past the caches one size behaves as the next, and shared memory is scarce in containers.
constexpr std::size_t kLargestExchange = 4 << 20;
constexpr int kSpinsBeforeYielding = 1 << 22;  // milliseconds: far longer than any sound wait
constexpr int kBookkeepingSteps = 2;

std::atomic_ref<std::uint64_t> flag_at(std::byte* slot) {
  return std::atomic_ref(*reinterpret_cast<std::uint64_t*>(slot));
}

// In vectors whatever the compiler and its flags, which must not change the control's speed.
void add(std::byte* sum, const std::byte* left, const std::byte* right, std::size_t bytes) {
  using Vector = std::uint32_t __attribute__((vector_size(16)));
  for (std::size_t at = 0; at < bytes; at += sizeof(Vector)) {
    Vector first;
    Vector second;
    std::memcpy(&first, left + at, sizeof first);
    std::memcpy(&second, right + at, sizeof second);
    first += second;
    std::memcpy(sum + at, &first, sizeof first);
  }
}

void bookkeeping() {
  std::array<char, 64> text{};
  for (int step = 0; step < kBookkeepingSteps; ++step) {
    benchmark::DoNotOptimize(step);
    std::snprintf(text.data(), text.size(), "%d %s %x", step, "slot", step);
    benchmark::DoNotOptimize(text);
  }
}

bool true_everywhere(MPI_Comm comm, bool holds) {
  int all = holds ? 1 : 0;
  PMPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_MIN, comm);
  return all == 1;
}

}  // namespace

std::unique_ptr<Control> Control::create(MPI_Comm host, std::size_t bytes) {
  const std::size_t whole_vectors = std::clamp<std::size_t>(bytes / 32 * 32, 32, kLargestExchange);
  std::unique_ptr<Control> control(new Control(host, whole_vectors));
  const bool first = control->rank_ == 0;
  std::uint64_t id = first ? std::uint64_t{std::random_device()()} << 32 | getpid() : 0;
  PMPI_Bcast(&id, 1, MPI_UINT64_T, 0, host);
  const std::string name = fmt::format("/commtest-{:x}", id);
  const bool mapped =
      true_everywhere(host, !first || control->map(name.c_str(), O_CREAT | O_EXCL)) &&
      true_everywhere(host, first || control->map(name.c_str(), 0));
  if (first && control->file_) shm_unlink(name.c_str());
  return mapped ? std::move(control) : nullptr;
}

Control::Control(MPI_Comm host, std::size_t bytes)
    : slot_bytes_((bytes / kPage + 2) * kPage),
      input_(memory_[0].reserve(bytes, kPage), bytes),
      output_(memory_[1].reserve(bytes, kPage), bytes) {
  PMPI_Comm_rank(host, &rank_);
  PMPI_Comm_size(host, &size_);
  neighbours_ = {(rank_ + size_ - 1) % size_, (rank_ + 1) % size_};
}

Control::~Control() {
  if (shared_ != nullptr) munmap(shared_, slot_of(size_));
}

bool Control::map(const char* name, int flags) {
  file_ = Descriptor(shm_open(name, O_RDWR | flags, S_IRUSR | S_IWUSR));
  // Each rank claims its own slot, which so lies in its own memory and cannot fault later.
  if (!file_ || posix_fallocate(file_.get(), slot_of(rank_), slot_bytes_) != 0) return false;
  void* memory = mmap(nullptr, slot_of(size_), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (memory != MAP_FAILED) shared_ = static_cast<std::byte*>(memory);
  return shared_ != nullptr;
}

void Control::meet(bool progress) {
  flag_at(shared_ + slot_of(rank_)).store(++meetings_, std::memory_order_release);
  for (const int neighbour : neighbours_) {
    const auto flag = flag_at(shared_ + slot_of(neighbour));
    for (int spins = 0; flag.load(std::memory_order_acquire) < meetings_;) {
      if (++spins < kSpinsBeforeYielding) continue;
      spins = 0;
      int waiting = 0;
      if (progress) PMPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, MPI_STATUS_IGNORE);
      sched_yield();
    }
  }
}

void Control::exchange() {
  const std::size_t half = input_.size() / 2;
  const std::size_t theirs = slot_of(neighbours_[0]) + kPage;
  std::byte* const second_half = output_.data() + half;
  std::memcpy(shared_ + slot_of(rank_) + kPage, input_.data(), input_.size());
  meet();
  add(output_.data(), input_.data(), shared_ + theirs, half);
  ssize_t copied = pread(file_.get(), second_half, half, theirs + half);
  benchmark::DoNotOptimize(copied);
  add(second_half, input_.data() + half, second_half, half);
  bookkeeping();
  meet();
}

double Control::timed_exchange() {
  meet();
  const Stopwatch watch;
  exchange();
  return watch.nanoseconds();
}

}  // namespace commtest::suites::bench
