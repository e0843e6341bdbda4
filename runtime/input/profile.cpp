#include "runtime/input/profile.h"

#include <fmt/core.h>

#include <utility>

#include "vm/error.h"
#include "vm/text_file.h"
#include "vm/user_folder.h"

namespace toco {
namespace {

namespace fs = std::filesystem;

/// Any name as one part of a path, with `%XX` for what would make it more or hide it.
std::string file_name(std::string_view name) {
  std::string safe;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool escaped = byte < ' ' || c == '/' || c == '%' || (c == '.' && safe.empty());
    safe += escaped ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return safe.empty() ? "%" : safe;
}

}  // namespace

fs::path profiles_folder(std::string_view game) {
  return user_path(UserFolder::Config, fs::path("controls") / file_name(game));
}

ControlsProfile::ControlsProfile(const fs::path& folder, std::string_view name, const ControlSettings& known,
                                 Warn warn)
    : file_(folder.empty() ? folder : folder / (file_name(name) + ".conf")),
      known_(&known),
      warn_(std::move(warn)) {
  refresh();
}

bool ControlsProfile::refresh() {
  if (file_.empty()) return false;
  const FileStamp stamp = stamp_of(file_);
  if (std::exchange(stamp_, stamp) == stamp) return false;
  warned_.clear();
  unreadable_ = false;
  try {
    if (std::error_code ignored; stamp.exists() && !fs::is_regular_file(file_, ignored))
      throw Error(fmt::format("'{}' is not a file", file_.string()));
    if (std::cmp_greater(stamp.size, max_bytes))
      throw Error(fmt::format("'{}' is over {} KiB", file_.string(), max_bytes >> 10));
    const std::string text = stamp.exists() ? decode_text(read_file(file_)) : "";
    if (text.find('\0') != std::string::npos) throw Error(fmt::format("'{}' is not text", file_.string()));
    parse(text);
  } catch (const Error& error) {
    unreadable_ = true;
    warn_once(fmt::format("the controls are neither read nor saved: {}", error.what()));
  }
  return true;
}

void ControlsProfile::recheck() { parse(lines_.text()); }

void ControlsProfile::parse(std::string_view text) {
  constexpr std::size_t most_told = 10;
  lines_ = SettingsFile(text, *known_);
  const std::vector<std::string> faults = lines_.faults();
  for (std::size_t k = 0; k < faults.size() && k < most_told; ++k)
    warn_once(fmt::format("{}:{}", file_.string(), faults[k]));
  if (faults.size() > most_told)
    warn_once(fmt::format("{}: {} more lines are passed over", file_.string(), faults.size() - most_told));
}

std::string ControlsProfile::introduction() const {
  std::string text =
      "# Controls. A line binds an action, or a part of one, and what has no line keeps its default. Commas\n"
      "# part the choices, `+` joins keys that are held together, and `then` those pressed in turn. `none`\n"
      "# unbinds. Each action also has .dead_zone, .threshold, .sensitivity, .invert_x and .invert_y.\n";
  if (!known_->empty()) text += "#\n# The first player's defaults:\n";
  for (const ControlSetting& usual : *known_) text += "#   " + to_line(usual) + "\n";
  return text + "\n";
}

bool ControlsProfile::set(const ControlSetting& setting) {
  const bool reread = !unsaved_ && refresh();
  if (lines_.text().empty()) parse(introduction());
  const bool changed = lines_.set(setting);
  unsaved_ = unsaved_ || changed;
  return changed || reread;
}

bool ControlsProfile::reset(std::string_view action) {
  const bool reread = !unsaved_ && refresh();
  const bool changed = lines_.reset(action);
  unsaved_ = unsaved_ || changed;
  return changed || reread;
}

void ControlsProfile::save() {
  if (!std::exchange(unsaved_, false) || file_.empty() || unreadable_) return;
  try {
    std::error_code fault;
    fs::create_directories(file_.parent_path(), fault);
    if (fault)
      throw Error(fmt::format("cannot make '{}': {}", file_.parent_path().string(), fault.message()));
    replace_file(file_, lines_.text());
    stamp_ = stamp_of(file_);
  } catch (const Error& error) {
    warn_once(fmt::format("the controls are not saved: {}", error.what()));
  }
}

void ControlsProfile::warn_once(const std::string& message) {
  if (warned_.insert(message).second && warn_) warn_(message);
}

}  // namespace toco
