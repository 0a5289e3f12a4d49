#include "core/accept/plain_tcp.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <vector>

#include "core/support/clock.hpp"
#include "core/support/descriptor.hpp"

namespace commtest::accept {
namespace {

constexpr double kStreamSeconds = 0.08;
constexpr std::size_t kPieceBytes = 64 << 10;

// No call on it waits longer, connect() and accept() included.
Descriptor impatient_socket() {
  constexpr timeval kPatience{.tv_sec = 2};
  Descriptor handle(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(handle.get(), SOL_SOCKET, direction, &kPatience, sizeof kPatience);
  return handle;
}

}  // namespace

PlainReceiver::PlainReceiver(std::uint32_t address) {
  Descriptor listener = impatient_socket();
  sockaddr_in own{.sin_family = AF_INET, .sin_addr = {address}};
  socklen_t size = sizeof own;
  auto* const general = reinterpret_cast<sockaddr*>(&own);
  if (bind(listener.get(), general, size) != 0 || listen(listener.get(), 1) != 0 ||
      getsockname(listener.get(), general, &size) != 0) {
    return;
  }
  port_ = own.sin_port;
  draining_ = std::async(std::launch::async, [listener = std::move(listener)] {
    constexpr double kMostSeconds = 3;
    const Descriptor stream(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    std::vector<char> piece(kPieceBytes);
    for (const double deadline = monotonic_seconds() + kMostSeconds;
         monotonic_seconds() < deadline;) {
      if (recv(stream.get(), piece.data(), piece.size(), 0) <= 0) break;
    }
  });
}

double send_plain(std::uint32_t address, std::uint16_t port) {
  const Descriptor stream = impatient_socket();
  const sockaddr_in far{.sin_family = AF_INET, .sin_port = port, .sin_addr = {address}};
  if (connect(stream.get(), reinterpret_cast<const sockaddr*>(&far), sizeof far) != 0) return 0;
  std::vector<char> piece(kPieceBytes);
  double bytes = 0;
  const double start = monotonic_seconds();
  while (monotonic_seconds() - start < kStreamSeconds) {
    const ssize_t sent = send(stream.get(), piece.data(), piece.size(), MSG_NOSIGNAL);
    if (sent < 0) return 0;
    bytes += static_cast<double>(sent);
  }
  // The receiver closes once it has all.
  shutdown(stream.get(), SHUT_WR);
  if (recv(stream.get(), piece.data(), 1, 0) != 0) return 0;
  return bytes / (monotonic_seconds() - start) / 1e6;
}

}  // namespace commtest::accept
