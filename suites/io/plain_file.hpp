#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

// Files as the oracle reaches them: with POSIX. Each call opens and closes the file, which is what
// a network file system needs to show one host what another wrote.
namespace commtest::suites::io::plain {

// Replaces the file by one with these bytes from `origin` on. Returns an errno, or 0.
int create(const std::string& name, std::span<const std::byte> bytes, std::int64_t origin = 0);

// Fills as much of `bytes` as the file has from `origin` on. Returns how much that is.
std::int64_t read(const std::string& name, std::span<std::byte> bytes, std::int64_t origin = 0);

std::int64_t size(const std::string& name);  // -1 if there is no such file

// Why the current folder cannot hold a file of this size that is mostly a hole; empty if it can.
std::string why_not_sparse(std::int64_t bytes);

}  // namespace commtest::suites::io::plain
