#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace commtest::suites::bench {

// Starts on a page, so that no launch is faster than another by the luck of its alignment.
class Buffer {
 public:
  static constexpr std::size_t kPage = 4096;
  static constexpr std::size_t whole_pages(std::size_t bytes) {
    return (bytes / kPage + 1) * kPage;
  }

  explicit Buffer(std::size_t bytes)
      : data_(static_cast<std::byte*>(std::aligned_alloc(kPage, whole_pages(bytes)))),
        size_(bytes) {
    if (!data_) throw std::bad_alloc();
    std::uninitialized_fill_n(data_.get(), bytes, std::byte{0});
  }

  std::byte* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

 private:
  struct Free {
    void operator()(std::byte* data) const { std::free(data); }
  };
  std::unique_ptr<std::byte, Free> data_;
  std::size_t size_;
};

}  // namespace commtest::suites::bench
