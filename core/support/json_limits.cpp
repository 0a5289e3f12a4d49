#include "core/support/json_limits.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/support/json_file.hpp"

namespace commtest {
namespace {

class LimitCheck : public Json::json_sax_t {
 public:
  explicit LimitCheck(const JsonLimits& limits) : limits_(limits) {}

  const std::string& exceeded() const { return exceeded_; }

  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool null() override { return count_value(); }
  bool boolean(bool) override { return count_value(); }
  bool number_integer(number_integer_t) override { return count_value(); }
  bool number_unsigned(number_unsigned_t) override { return count_value(); }
  bool number_float(number_float_t, const string_t&) override { return count_value(); }
  bool string(string_t&) override { return count_value(); }
  bool binary(binary_t&) override { return count_value(); }
  bool key(string_t&) override {
    return within(++keys_.back(), limits_.keys_per_object, "an object has more than", "keys");
  }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }

 private:
  bool within(std::size_t count, std::size_t limit, const char* lead, const char* unit) {
    if (count > limit) exceeded_ = fmt::format("{} {} {}", lead, limit, unit);
    return count <= limit;
  }

  bool count_value() { return within(++values_, limits_.values, "it has more than", "values"); }

  bool enter() {
    keys_.push_back(0);
    return within(keys_.size(), kMaxJsonDepth, "it is nested deeper than", "levels") &&
           count_value() &&
           within(++containers_, limits_.containers, "it has more than", "objects and arrays");
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  JsonLimits limits_;
  std::string exceeded_;
  std::size_t values_ = 0;
  std::size_t containers_ = 0;
  std::vector<std::size_t> keys_;  // so far, of each open container
};

}  // namespace

std::string exceeded_limit(std::string_view text, const JsonLimits& limits) {
  LimitCheck check(limits);
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return check.exceeded();
}

}  // namespace commtest
