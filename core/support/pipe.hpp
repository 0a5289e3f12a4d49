#pragma once

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "core/support/descriptor.hpp"

// What it takes to start a program and hear from it.
namespace commtest {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "pipe");
    read_end = Descriptor(ends[0]);
    write_end = Descriptor(ends[1]);
  }

  Descriptor read_end;
  Descriptor write_end;
};

// The list that exec() takes.
inline std::vector<char*> pointers(std::vector<std::string>& words) {
  std::vector<char*> result;
  result.reserve(words.size() + 1);
  for (auto& word : words) result.push_back(word.data());
  result.push_back(nullptr);
  return result;
}

}  // namespace commtest
