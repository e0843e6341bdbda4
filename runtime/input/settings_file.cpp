#include "runtime/input/settings_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "runtime/input/json_ports.h"
#include "runtime/input/keys.h"
#include "vm/error.h"
#include "vm/near_name.h"
#include "vm/text_file.h"

namespace toco {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::string_view bound_parts[] = {"press", "negative", "positive", "left", "right", "up", "down"};

struct NumberPart {
  std::string_view name;
  double least;
  double most;
  bool is_switch = false;
};
constexpr NumberPart number_parts[] = {{"dead_zone", 0, 0.95},
                                       {"threshold", 0.01, 1},
                                       {"sensitivity", 0.01, 100},
                                       {"invert_x", 0, 1, true},
                                       {"invert_y", 0, 1, true}};

constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"ctrl", "left_ctrl"}, {"control", "left_ctrl"}, {"shift", "left_shift"}, {"alt", "left_alt"},
    {"return", "enter"},   {"esc", "escape"},        {"del", "delete"},       {"spacebar", "space"}};

/// What word processors put in the place of spaces and quotes.
struct Typed {
  std::string_view fancy;
  std::string_view plain;
  std::string_view escape;  ///< For a name that really has it.
};
constexpr Typed typography[] = {{"\u00a0", " ", R"(\u00a0)"},  {"\u201c", "\"", R"(\u201c)"},
                                {"\u201d", "\"", R"(\u201d)"}, {"\u2018", "'", R"(\u2018)"},
                                {"\u2019", "'", R"(\u2019)"},  {"\ufeff", "", R"(\ufeff)"}};

const NumberPart* number_part(std::string_view name) {
  const auto* found = std::ranges::find(number_parts, name, &NumberPart::name);
  return found != std::end(number_parts) ? found : nullptr;
}

std::string_view trimmed(std::string_view text, std::string_view around = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
  return text.substr(0, text.find_last_not_of(around) + 1);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string plain(std::string text) {
  for (const Typed& each : typography) text = replaced(std::move(text), each.fancy, each.plain);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

/// Names are alike if this is: `Left Shift`, `left-shift` and `LeftShift` are `left_shift`.
std::string folded(std::string_view name) {
  std::string result = lower(name);
  std::erase_if(result, [](char c) { return std::string_view(" \t_-").find(c) != npos; });
  return result;
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; (at = text.find(separator)) != npos; text.remove_prefix(at + separator.size()))
    parts.emplace_back(text.substr(0, at));
  parts.emplace_back(text);
  return parts;
}

/// The one of `names` that `written` stands for.
/// @throws Error, which calls it a `what`.
std::string pick(std::string_view written, const std::vector<std::string_view>& names,
                 std::string_view what) {
  if (std::ranges::count(names, written) != 0) return std::string(written);
  const auto found = std::ranges::find(names, folded(written), folded);
  if (found != names.end()) return std::string(*found);
  const std::string_view near = near_name(written, names);
  constexpr std::size_t most_listed = 12;
  throw Error(fmt::format("there is no {} {}{}", what, quote(written),
                          !near.empty() ? "; did you mean " + quote(near) + "?"
                          : names.size() <= most_listed
                              ? fmt::format("; write one of {}", fmt::join(names, ", "))
                              : ""));
}

std::string key_of(std::string_view written) {
  written = trimmed(written, " \t\"'");
  if (written.empty()) throw Error("a key is missing beside `+` or `then`");
  if (written.size() == 1 && written[0] >= '0' && written[0] <= '9') return "digit_" + std::string(written);
  for (const auto& [other, name] : other_names) {
    if (folded(written) == other) return std::string(name);
  }
  return pick(written, key_names(), "key");
}

std::vector<KeyBinding> bindings_of(std::string_view value) {
  if (trimmed(value, " \t,;").empty()) throw Error("it has no keys; write `none` to leave it unbound");
  std::vector<KeyBinding> bindings;
  for (const std::string& one : split(replaced(replaced(lower(value), ";", ","), "\t", " "), ",")) {
    if (const std::string_view word = trimmed(one, " \"'"); word.empty() || word == "none") continue;
    KeyBinding& binding = bindings.emplace_back(KeyBinding{.in_order = one.find(" then ") != npos});
    if (binding.in_order && one.find('+') != npos) throw Error("one binding cannot have both `+` and `then`");
    for (const std::string& key : split(one, binding.in_order ? " then " : "+"))
      binding.keys.push_back(key_of(key));
  }
  return bindings;
}

float amount_of(const NumberPart& part, std::string_view value) {
  std::string word = replaced(lower(trimmed(value, " \t\"',;")), ",", ".");
  if (part.is_switch) {
    if (word == "yes" || word == "true" || word == "on" || word == "1") return 1;
    if (word == "no" || word == "false" || word == "off" || word == "0") return 0;
    throw Error(fmt::format("`{}` is yes or no, and not {}", part.name, quote(value)));
  }
  const bool percent = word.ends_with('%');
  const std::string_view digits = trimmed(word, " %+");
  double amount = 0;
  const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), amount);
  if (percent) amount /= 100;
  if (fault != std::errc() || end != digits.data() + digits.size() ||
      !(amount >= part.least && amount <= part.most)) {
    throw Error(fmt::format("`{}` is a number from {} to {}, and not {}", part.name, part.least, part.most,
                            quote(value)));
  }
  return static_cast<float>(amount);
}

/// The length of the name in quotes that the line starts with, or 0.
std::size_t quoted_length(std::string_view line) {
  if (!line.starts_with('"')) return 0;
  for (std::size_t at = 1; at < line.size(); at += line[at] == '\\' ? 2 : 1) {
    if (line[at] == '"') return at + 1;
  }
  throw Error("a quote is not closed");
}

void check_names(ControlSetting& setting, const ControlSettings& known) {
  std::vector<std::string_view> actions;
  for (const ControlSetting& each : known) {
    if (std::ranges::count(actions, each.action) == 0) actions.push_back(each.action);
  }
  setting.action = pick(setting.action, actions, "action");
  std::vector<std::string> choices;
  for (const ControlSetting& each : known) {
    if (each.action != setting.action) continue;
    if (each.part == setting.part || number_part(setting.part) != nullptr) return;
    choices.push_back(each.part == "press" ? each.action : each.action + "." + each.part);
  }
  throw Error(fmt::format("{} has no `{}` to bind; write {}", quote(setting.action), setting.part,
                          fmt::join(choices, " or ")));
}

/// `line` is trimmed, and no comment.
ControlSetting parse_line(std::string_view line, const ControlSettings& known, std::string& comment) {
  const std::size_t quoted = quoted_length(line);
  std::size_t sign = line.find('=', quoted);
  if (sign == npos) sign = line.find_first_of(":\t", quoted);
  if (sign == npos || sign == 0) throw Error("it needs a name, `=` and keys, as in `Jump = space`");
  const std::string_view name = trimmed(line.substr(0, sign));
  const std::size_t dot = name.find('.', quoted);
  ControlSetting setting{.action = quoted != 0 ? parse_json(line.substr(0, quoted)).text
                                               : std::string(trimmed(name.substr(0, dot))),
                         .part = "press"};
  if (dot != npos) {
    std::vector<std::string_view> parts(std::begin(bound_parts), std::end(bound_parts));
    for (const NumberPart& part : number_parts) parts.push_back(part.name);
    setting.part = pick(trimmed(name.substr(dot + 1)), parts, "part");
  }
  if (!known.empty()) check_names(setting, known);

  const std::size_t end = std::min({line.find('#', sign), line.find("//", sign), line.size()});
  comment = line.substr(end);
  const std::string_view value = trimmed(line.substr(sign + 1, end - sign - 1));
  if (const NumberPart* part = number_part(setting.part)) {
    setting.amount = amount_of(*part, value);
  } else {
    setting.bindings = bindings_of(value);
  }
  return setting;
}

bool same_part(const std::optional<ControlSetting>& a, const ControlSetting& b) {
  return a && a->action == b.action && a->part == b.part;
}

}  // namespace

float allowed_amount(std::string_view part, double amount) {
  const NumberPart* limits = number_part(part);
  if (limits == nullptr) return 0;
  if (limits->is_switch) return amount != 0 ? 1 : 0;
  return static_cast<float>(std::clamp(amount, limits->least, limits->most));
}

std::string to_line(const ControlSetting& setting) {
  const std::string& action = setting.action;
  std::string quoted = json_string(action);
  for (const Typed& each : typography) quoted = replaced(std::move(quoted), each.fancy, each.escape);
  const bool is_bare = !action.empty() && trimmed(action) == action && quoted.size() == action.size() + 2 &&
                       action.find_first_of(".=#;/") == npos;
  std::string value;
  for (const KeyBinding& binding : setting.bindings) {
    value += fmt::format("{}{}", value.empty() ? "" : ", ",
                         fmt::join(binding.keys, binding.in_order ? " then " : " + "));
  }
  if (const NumberPart* part = number_part(setting.part))
    value = !part->is_switch ? fmt::format("{}", setting.amount) : setting.amount != 0 ? "yes" : "no";
  return fmt::format("{}{} = {}", is_bare ? action : quoted,
                     setting.part == "press" ? "" : "." + setting.part, value.empty() ? "none" : value);
}

SettingsFile::SettingsFile(std::string_view text, const ControlSettings& known) {
  if (text.empty()) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (std::string& written : split(from_windows_1252_unless_utf8(std::string(text)), "\n")) {
    Line& line = lines_.emplace_back(Line{.text = std::move(written)});
    const std::string whole = plain(line.text);
    const std::string_view content = trimmed(whole);
    if (content.empty() || content[0] == '#' || content[0] == ';' || content.starts_with("//")) continue;
    try {
      line.setting = parse_line(content, known, line.comment);
    } catch (const Error& error) {
      line.fault = error.what();
    }
  }
}

ControlSettings SettingsFile::settings() const {
  ControlSettings all;
  for (const Line& line : lines_) {
    if (!line.setting) continue;
    std::erase_if(all, [&](const ControlSetting& earlier) { return same_part(line.setting, earlier); });
    all.push_back(*line.setting);
  }
  return all;
}

std::vector<std::string> SettingsFile::faults() const {
  std::vector<std::string> all;
  for (auto line = lines_.begin(); line != lines_.end(); ++line) {
    const auto number = line - lines_.begin() + 1;
    if (!line->fault.empty())
      all.push_back(fmt::format("{}: the line is passed over: {}", number, line->fault));
    if (!line->setting) continue;
    const auto again = std::find_if(
        line + 1, lines_.end(), [&](const Line& later) { return same_part(later.setting, *line->setting); });
    if (again != lines_.end() && again->setting != line->setting) {
      all.push_back(fmt::format("{}: the line is passed over: line {} sets the same thing", number,
                                again - lines_.begin() + 1));
    }
  }
  return all;
}

std::string SettingsFile::text() const {
  std::string all;
  for (const Line& line : lines_) all += line.text + "\n";
  return all;
}

bool SettingsFile::set(const ControlSetting& setting) {
  const auto last = std::find_if(lines_.rbegin(), lines_.rend(),
                                 [&](const Line& line) { return same_part(line.setting, setting); });
  Line& line = last != lines_.rend() ? *last : lines_.emplace_back();
  if (line.setting == setting) return false;
  line.setting = setting;
  line.text = to_line(setting) + (line.comment.empty() ? "" : "  " + line.comment);
  return true;
}

bool SettingsFile::reset(std::string_view action) {
  return std::erase_if(lines_, [&](const Line& line) {
           return line.setting && (action.empty() || line.setting->action == action);
         }) > 0;
}

}  // namespace toco
