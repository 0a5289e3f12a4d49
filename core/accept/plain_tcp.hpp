#pragma once

#include <cstdint>
#include <future>

// A short stream between two hosts of a job, without MPI, to learn what an interface can carry.
// Addresses and ports are in the network's byte order.
namespace commtest::accept {

// Takes one stream, in a thread of its own, and gives up after a few seconds.
class PlainReceiver {
 public:
  explicit PlainReceiver(std::uint32_t address);

  std::uint16_t port() const { return port_; }  // 0 if it cannot listen

 private:
  std::uint16_t port_ = 0;
  std::future<void> draining_;
};

// In megabytes a second; 0 if no stream came about, as behind a firewall.
double send_plain(std::uint32_t address, std::uint16_t port);

}  // namespace commtest::accept
