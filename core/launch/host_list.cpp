#include "core/launch/host_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>

#include "core/support/errors.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::launch {
namespace {

constexpr std::size_t kMaxNameBytes = 255;
constexpr long long kMaxSlots = 1000000;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string quoted_word(std::string_view word) {
  return fmt::format("\"{}\"", printable(word.substr(0, 60)));
}

long long number_in(std::string_view text, long long least, long long most, std::string_view what) {
  long long value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && end == text.end() && value >= least && value <= most) return value;
  throw UsageError(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most,
                               quoted_word(text)));
}

int slots_in(std::string_view text) {
  return static_cast<int>(number_in(text, 1, kMaxSlots, "the number of slots"));
}

UsageError too_many_hosts() {
  return UsageError(fmt::format("a list may have at most {} hosts", kMaxListedHosts));
}

// The words of a line. Commas part them too, except in brackets; blanks around "=" do not.
std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  bool in_brackets = false;
  bool parted = true;
  for (const char letter : line) {
    if (letter == '[' || letter == ']') in_brackets = letter == '[';
    if (letter == ' ' || letter == '\t' || (letter == ',' && !in_brackets)) {
      parted = parted || !in_brackets;
      continue;
    }
    if (words.empty() || (parted && letter != '=' && !words.back().ends_with('=')))
      words.emplace_back();
    words.back() += letter;
    parted = false;
  }
  return words;
}

// Each of `heads`, followed by each number of a range such as "01-04,9".
std::vector<std::string> numbered(const std::vector<std::string>& heads, const std::string& range) {
  constexpr long long kLargest = 999999999999;
  std::vector<std::string> numbers;
  for (const std::string& part : split_at(',', range + ",")) {
    const std::size_t dash = part.find('-');
    const std::string from = part.substr(0, dash);
    const long long first = number_in(from, 0, kLargest, "the start of a range");
    const long long last = number_in(part.substr(dash + 1), 0, kLargest, "the end of a range");
    if (last < first)
      throw UsageError(fmt::format("the range {} runs backwards", quoted_word(part)));
    if (std::ssize(numbers) + last - first >= kMaxListedHosts / std::ssize(heads))
      throw too_many_hosts();
    for (long long number = first; number <= last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, from.size()));
  }
  std::vector<std::string> names;
  for (const std::string& head : heads) {
    for (const std::string& number : numbers) names.push_back(head + number);
  }
  return names;
}

// No such name can be taken for a flag of ssh, or mean anything to a shell.
bool is_name(const std::string& word) {
  return !word.empty() && word.size() <= kMaxNameBytes && word.front() != '-' &&
         std::ranges::all_of(word, [](unsigned char letter) {
           return std::isalnum(letter) != 0 || std::string_view("._-+:").find(letter) < 5;
         });
}

std::vector<std::string> expanded(const std::string& word) {
  std::vector<std::string> names = {""};
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t open = std::min(word.find('[', at), word.size());
    if (names.back().size() + open - at > kMaxNameBytes)
      throw UsageError(fmt::format("a host name may have at most {} letters", kMaxNameBytes));
    for (std::string& name : names) name.append(word, at, open - at);
    if (open == word.size()) break;
    const std::size_t close = word.find(']', open);
    if (close == std::string::npos)
      throw UsageError(fmt::format("the bracket in {} is never closed", quoted_word(word)));
    names = numbered(names, word.substr(open + 1, close - open - 1));
    at = close + 1;
  }
  if (!std::ranges::all_of(names, is_name)) {
    throw UsageError(fmt::format(
        "{} is not a host name, of letters, digits, \".\", \"-\" and \"_\"", quoted_word(word)));
  }
  return names;
}

void set_key(const std::string& word, ListedHost& host) {
  const std::string key = lower_case(word.substr(0, word.find('=')));
  const std::string value = word.substr(key.size() + 1);
  if (matches_any(key, {"slots", "cpu", "count"})) {
    host.slots.ranks = slots_in(value);
  } else if (matches_any(key, {"max[-_]slots", "slots[-_]max"})) {
    host.most = slots_in(value);
  } else if (matches_any(key, {"user", "username", "user[-_]name"}) && is_name(value)) {
    host.slots.user = value;
  } else if (matches_any(key, {"port", "binding", "ifhn"})) {
    host.slots.keys += " " + word;
  } else {
    throw UsageError(fmt::format(
        "{} is not understood; the keys are slots, max_slots, user, port, binding and ifhn",
        quoted_word(word)));
  }
}

// [user@]name[:slots]. An address with several colons has no slots.
void add_hosts(std::string word, HostList& list) {
  ListedHost host;
  if (const std::size_t at = word.find('@'); at != std::string::npos) {
    set_key("user=" + word.substr(0, at), host);
    word.erase(0, at + 1);
  }
  if (std::ranges::count(word, ':') == 1) {
    host.slots.ranks = slots_in(word.substr(word.find(':') + 1));
    word.resize(word.find(':'));
  }
  for (std::string& name : expanded(word)) list.emplace_back(host).slots.name = std::move(name);
}

void add_line(const std::string& line, HostList& list) {
  if (line.find('\0') != std::string::npos)
    throw UsageError("save the file as UTF-8; it looks like UTF-16 or binary data");
  const std::size_t first = list.size();
  std::size_t latest = first;  // where the hosts of the latest word begin
  for (const std::string& word : words_of(line.substr(0, line.find('#')))) {
    if (word.find('=') == std::string::npos) {
      // As in "node1 4", where a resolver would take the 4 for an address.
      if (word.find_first_not_of("0123456789") == std::string::npos)
        throw UsageError(
            fmt::format("{0} is not a host name; write slots={1}", quoted_word(word), word));
      latest = list.size();
      add_hosts(word, list);
      if (std::ssize(list) > kMaxSlots) throw too_many_hosts();
    } else if (list.size() == first) {
      throw UsageError(fmt::format("{} has no host before it", quoted_word(word)));
    } else {
      for (std::size_t i = latest; i < list.size(); ++i) set_key(word, list[i]);
    }
  }
}

// Also adds up the neighbours that are one host.
HostList with_repeats_counted(const HostList& list) {
  std::map<std::string, std::pair<std::string, int>> mentions;
  for (const ListedHost& host : list)
    ++mentions.try_emplace(lower_case(host.slots.name), host.slots.name, 0).first->second.second;
  if (std::ssize(mentions) > kMaxListedHosts) throw too_many_hosts();
  HostList result;
  for (ListedHost host : list) {
    const auto& [spelling, count] = mentions.at(lower_case(host.slots.name));
    host.slots.name = spelling;
    if (count > 1) host.slots.ranks = std::max(host.slots.ranks, 1);
    if (!result.empty() && result.back().slots.name == spelling) {
      result.back().slots.ranks = static_cast<int>(
          std::min<long long>(kMaxSlots, result.back().slots.ranks + host.slots.ranks));
    } else {
      result.push_back(std::move(host));
    }
  }
  return result;
}

HostList slurm_hosts(const std::string& nodes, const std::string& tasks) {
  HostList list = parse_host_list(nodes, "SLURM_JOB_NODELIST");
  auto host = list.begin();
  // As in "2(x3),1".
  for (const std::string& part : split_at(',', tasks)) {
    const std::size_t times = part.find('x');
    for (int left = times == std::string::npos ? 1 : std::stoi(part.substr(times + 1));
         left > 0 && host != list.end(); --left) {
      (host++)->slots.ranks = std::stoi(part);
    }
  }
  return list;
}

}  // namespace

HostList parse_host_list(std::string_view text, const std::string& source) {
  std::string lines(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  const bool has_line_feeds = lines.find('\n') != std::string::npos;
  std::ranges::replace(lines, '\r', has_line_feeds ? ' ' : '\n');
  HostList list;
  std::string place = source;
  try {
    int number = 0;
    for (const std::string& line : split_at('\n', lines)) {
      if (!source.starts_with("--")) place = fmt::format("{}, line {}", source, ++number);
      add_line(line, list);
    }
    place = source;
    if (list.empty()) throw UsageError("it names no hosts");
    return with_repeats_counted(list);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

HostList allocated_hosts(const harness::Environment& environment) {
  const auto value = [&](const char* name) {
    return environment.contains(name) ? environment.at(name) : "";
  };
  if (!value("SLURM_JOB_NODELIST").empty())
    return slurm_hosts(value("SLURM_JOB_NODELIST"), value("SLURM_TASKS_PER_NODE"));
  std::string text;
  if (const std::string path = value("PBS_NODEFILE"); !path.empty()) {
    std::istringstream names(read_file(path, "PBS_NODEFILE", kMaxHostFileBytes));
    for (std::string name; names >> name;) text += name + ":1\n";
  } else {
    std::istringstream pairs(value("LSB_MCPU_HOSTS"));
    for (std::string name, count; pairs >> name >> count;)
      text += fmt::format("{}:{}\n", name, count);
  }
  return text.empty() ? HostList() : parse_host_list(text, "the scheduler's list of hosts");
}

}  // namespace commtest::launch
