#include "player/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace toco::player {
namespace {

namespace fs = std::filesystem;

template <class Target>
Option make_path(std::string name, std::string value, Target& target, std::string help) {
  return {.name = std::move(name),
          .value = std::move(value),
          .help = std::move(help),
          .read = [&target](const std::string& word) { target = word; },
          .is_path = true};
}

template <class Target>
Option make_count(std::string name, Target& target, std::int32_t least, std::int32_t most, std::string help) {
  const auto read = [=, &target](const std::string& word) {
    std::int32_t count = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), count);
    if (fault != std::errc() || end != word.data() + word.size() || count < least || count > most)
      throw UsageError(
          fmt::format("{} takes a whole number from {} to {}, not '{}'", name, least, most, word));
    target = count;
  };
  return {std::move(name), "N", std::move(help), read};
}

std::size_t read_size(const std::string& name, const std::string& word) {
  constexpr std::string_view letters = "mgt";
  double number = 0;
  const auto [end, fault] =
      std::from_chars(word.data(), word.data() + word.size(), number, std::chars_format::fixed);
  std::string unit;
  for (const char letter : std::string_view(end)) {
    if (letter != ' ') unit += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const std::size_t power = unit.empty() ? std::string_view::npos : letters.find(unit[0]);
  if (fault == std::errc() && power != std::string_view::npos &&
      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib")) {
    const double bytes = std::ldexp(number, 20 + 10 * static_cast<int>(power));
    if (bytes >= 0x1p20 && bytes <= 0x1p46) return static_cast<std::size_t>(bytes);
  }
  throw UsageError(fmt::format("{} takes a size from 1M to 64T, such as 512M or 8G, not '{}'", name, word));
}

}  // namespace

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option needing(std::string other, Option option) {
  option.needs = std::move(other);
  return option;
}

Option flag(std::string name, bool& target, std::string help, bool value) {
  return {std::move(name), "", std::move(help), [&target, value](const std::string&) { target = value; }};
}

Option text_option(std::string name, std::string value, std::string& target, std::string help) {
  return {std::move(name), std::move(value), std::move(help),
          [&target](const std::string& word) { target = word; }};
}

Option path_option(std::string name, std::string value, fs::path& target, std::string help) {
  return make_path(std::move(name), std::move(value), target, std::move(help));
}

Option path_option(std::string name, std::string value, std::optional<fs::path>& target, std::string help) {
  return make_path(std::move(name), std::move(value), target, std::move(help));
}

Option path_option(std::string name, std::string value, std::vector<fs::path>& target, std::string help) {
  return {.name = std::move(name),
          .value = std::move(value),
          .help = std::move(help),
          .read = [&target](const std::string& word) { target.emplace_back(word); },
          .many = true,
          .is_path = true};
}

Option count_option(std::string name, std::int32_t& target, std::int32_t least, std::int32_t most,
                    std::string help) {
  return make_count(std::move(name), target, least, most, std::move(help));
}

Option count_option(std::string name, std::optional<std::int32_t>& target, std::int32_t least,
                    std::int32_t most, std::string help) {
  return make_count(std::move(name), target, least, most, std::move(help));
}

Option size_option(std::string name, std::size_t& target, std::string help) {
  const auto read = [name, &target](const std::string& word) { target = read_size(name, word); };
  return {std::move(name), "SIZE", std::move(help), read};
}

Option word_option(std::string name, std::vector<std::string> words, std::function<void(std::size_t)> choose,
                   std::string help) {
  const auto read = [name, words, choose = std::move(choose)](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
      throw UsageError(fmt::format("{} takes one of {}, not '{}'", name, fmt::join(words, ", "), word));
    choose(static_cast<std::size_t>(found - words.begin()));
  };
  Option option{std::move(name), fmt::format("{}", fmt::join(words, "|")), std::move(help), read};
  option.choices = std::move(words);
  return option;
}

}  // namespace toco::player
