#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "runtime/input/settings_file.h"
#include "vm/file_stamp.h"

namespace toco {

/// One player's changes to a game's controls, and the file that keeps them. A fault of the file is a warning,
/// and the changes then hold for this run.
class ControlsProfile {
 public:
  using Warn = std::function<void(const std::string&)>;
  /// A larger file is not read, and is left as it is.
  static constexpr std::size_t max_bytes = std::size_t{64} << 10;

  /// With an empty `folder` it has no file. `known` is as for `SettingsFile`, and must outlive it.
  ControlsProfile(const std::filesystem::path& folder, std::string_view name, const ControlSettings& known,
                  Warn warn);

  [[nodiscard]] ControlSettings settings() const { return lines_.settings(); }

  /// Reads the file again if it has changed, and tells whether it had.
  bool refresh();
  /// Reads its lines again, since `known` has changed.
  void recheck();

  /// As for `SettingsFile`. They change the file with the next `save`.
  bool set(const ControlSetting& setting);
  bool reset(std::string_view action);
  void save();

 private:
  void parse(std::string_view text);
  [[nodiscard]] std::string introduction() const;
  void warn_once(const std::string& message);

  std::filesystem::path file_;
  const ControlSettings* known_;
  Warn warn_;
  std::set<std::string> warned_;
  SettingsFile lines_;
  FileStamp stamp_;
  bool unreadable_ = false;
  bool unsaved_ = false;
};

/// Where the profiles of the game of that name are, under `XDG_CONFIG_HOME`. Empty if the user has no home.
std::filesystem::path profiles_folder(std::string_view game);

}  // namespace toco
