#include "suites/io/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "suites/io/perform.hpp"
#include "suites/io/plain_file.hpp"
#include "suites/kit/scratch_folder.hpp"

namespace commtest::suites::io {
namespace {

class LiveDisk : public Disk {
 public:
  LiveDisk(Context& t, Folder& folder, const harness::TrialKey& key)
      : t_(t), folder_(folder), key_(key), name_(folder.new_name()) {}

  Operand file_name() const override { return operand::constant(name_, name_.c_str()); }

  void create(const Image& image) override {
    folder_.prepare([&] {
      const Space space("file", room_for(image), image.background);
      space.load(image.blocks);
      return plain::create(name_, bytes_of(space, image), image.origin);
    });
  }

  bool holds_everywhere(bool holds) override { return folder_.holds_everywhere(holds); }

  void expect_and_remove(const Image& image) override {
    folder_.barrier();
    if (folder_.rank() != 0) return;
    if (const std::int64_t size = plain::size(name_); size != image.file_size()) {
      fail(harness::shown_by(ProblemKind::wrong_value, "leaves the file with a wrong size", "bytes",
                             std::to_string(image.file_size()), std::to_string(size))
               .about("file size", size < image.file_size() ? "shorter" : "longer"));
    } else {
      // With the blocks loaded first, those past the end of the file need no case of their own.
      const Space space("file", room_for(image), image.background);
      space.load(image.blocks);
      std::ranges::fill(bytes_of(space, image), image.background);
      plain::read(name_, bytes_of(space, image), image.origin);
      t_.passed();
      for (harness::Symptom& symptom : space.unload(image.blocks)) fail(std::move(symptom));
    }
    unlink(name_.c_str());
  }

 private:
  static Blocks room_for(const Image& image) {
    Blocks room = image.blocks;
    room.push_back(anything(image.bytes));
    return room;
  }

  static std::span<std::byte> bytes_of(const Space& space, const Image& image) {
    return {space.address(), static_cast<std::size_t>(image.bytes)};
  }

  void fail(harness::Symptom symptom) {
    symptom.example = fmt::format("{} with {}; {}", key_.function,
                                  harness::listed(as_texts(key_.arguments)), symptom.example);
    t_.fail(key_.function, std::move(symptom));
  }

  Context& t_;
  const Folder& folder_;
  const harness::TrialKey& key_;
  std::string name_;
};

}  // namespace

FileSweep::FileSweep(Context& t, Folder& folder, std::uint64_t seed)
    : Sweep(t, folder.sharers(), "", seed), folder_(folder) {}

Layout FileSweep::any_layout() {
  using enum Layout;
  return any_of(std::array{consecutive, overlapping, interleaved, interleaved, reversed});
}

Trial FileSweep::draw(const Access& access, const Types& types, Layout layout, std::int64_t bytes) {
  using enum Parts;
  // Braces fix the order of the draws.
  Trial trial = {access,
                 types,
                 bytes == 0 ? 0 : std::max<std::int64_t>(bytes / types.datatype->map.size, 1),
                 layout,
                 any_of(std::array{even, even, uneven, uneven, uneven, some_empty, only_last}),
                 any_of(std::array{1, 2, 2}),
                 any_of(std::array{0, 0, 13, 4096}),
                 any_of(std::array{0, 1, 4, 29}),
                 random().one_in(2),
                 random().one_in(8),
                 next_serial()};
  const Length length =
      any_of(std::array{Length::longer, Length::longer, Length::cut, Length::empty});
  if (access.writes()) trial.length = length;
  return trial;
}

void FileSweep::run(Trial trial) {
  // The shared pointer needs one view. Only atomic mode says what overlapping writes leave.
  const Access& access = trial.access;
  if (access.is_shared() ||
      (trial.layout == Layout::overlapping && access.writes() && !trial.is_atomic))
    trial.layout = Layout::consecutive;
  // Parts shrink in a large job, so that the file does not grow with it.
  const TypeMap& view = trial.types.filetype->map;
  const std::int64_t most_bytes =
      kScratchBytes * 3 / 4 * view.size / view.extent() / folder_.size() / trial.calls;
  trial.count =
      std::min(trial.count, std::max<std::int64_t>(most_bytes / trial.types.datatype->map.size, 1));

  const harness::TrialKey key = trial.key(folder_.size());
  const auto stage = begin(key);
  if (!stage) return;
  LiveDisk disk(context(), folder_, key);
  perform(*stage, disk, {comm(), folder_.rank(), folder_.size()}, trial);
}

}  // namespace commtest::suites::io
