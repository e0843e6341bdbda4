#include "graph-editor/ui/settings.h"

#include <fmt/core.h>

#include <charconv>
#include <fstream>
#include <utility>

#include "vm/text_file.h"
#include "vm/user_folder.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_recent = 10;

}  // namespace

Settings::Settings() : file_(user_path(UserFolder::Config, "editor.conf")) {
  if (std::error_code ignored; !fs::is_regular_file(file_, ignored)) return;
  std::ifstream lines(file_);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t sign = line.find(" = ");
    if (sign == std::string::npos) continue;
    const std::string name = line.substr(0, sign);
    const std::string value = line.substr(sign + 3);
    if (name == "recent") {
      if (value.starts_with('/') && recent_.size() < most_recent) recent_.emplace_back(value);
    } else if (float number = 0;
               std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc()) {
      numbers_[name] = number;
    }
  }
}

float Settings::number(const std::string& name, float otherwise, float least, float most) const {
  const auto found = numbers_.find(name);
  return found != numbers_.end() && found->second >= least && found->second <= most ? found->second
                                                                                    : otherwise;
}

bool Settings::flag(const std::string& name, bool otherwise) const {
  return number(name, otherwise ? 1 : 0, 0, 1) != 0;
}

void Settings::set(const std::string& name, float value) {
  const auto [entry, added] = numbers_.try_emplace(name, value);
  if (std::exchange(entry->second, value) != value || added) changed_ = true;
}

void Settings::reset(const std::string& prefix) {
  std::erase_if(numbers_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  changed_ = true;
}

void Settings::add_recent(const fs::path& file) {
  std::error_code fault;
  const fs::path whole = fs::weakly_canonical(fs::absolute(file, fault), fault);
  if (fault || whole.string().find('\n') != std::string::npos) return;
  remove_recent(whole);
  recent_.insert(recent_.begin(), whole);
  if (recent_.size() > most_recent) recent_.pop_back();
}

void Settings::remove_recent(const fs::path& file) {
  std::erase(recent_, fs::path(file));
  changed_ = true;
}

void Settings::save() {
  if (!std::exchange(changed_, false) || file_.empty()) return;
  std::string text;
  for (const auto& [name, value] : numbers_) text += fmt::format("{} = {}\n", name, value);
  for (const fs::path& file : recent_) text += fmt::format("recent = {}\n", file.string());
  std::error_code ignored;
  fs::create_directories(file_.parent_path(), ignored);
  replace_file(file_, text);
}

}  // namespace toco::editor
