// The text of a profile of std.actions: a line for each thing that a player has changed.
//
//     Jump = space, pad_a
//     Save = left_ctrl + s
//     Dash = right then right
//     Move.up = w
//     Move.dead_zone = 0.3
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toco {

/// A `Binding` of std.actions. Its keys are cases of `input.Key`.
struct KeyBinding {
  std::vector<std::string> keys;
  bool in_order = false;

  friend bool operator==(const KeyBinding&, const KeyBinding&) = default;
};

/// What one part of one action is set to: bindings, or for a part that is a number, `amount`.
struct ControlSetting {
  std::string action;
  std::string part;  ///< A case of `actions.Part`.
  std::vector<KeyBinding> bindings;
  float amount = 0;

  friend bool operator==(const ControlSetting&, const ControlSetting&) = default;
};
using ControlSettings = std::vector<ControlSetting>;

/// The amount, within what that part allows.
float allowed_amount(std::string_view part, double amount);

/// The line that states it, with no line end.
std::string to_line(const ControlSetting& setting);

/// A profile's lines. Those that it does not understand are kept, as comments are.
class SettingsFile {
 public:
  SettingsFile() = default;
  /// `text` is as `decode_text` gives it, in UTF-8 or Windows-1252. Unless `known` is empty, it has every
  /// part that the game can bind, and names are checked against it and matched in any letter case.
  SettingsFile(std::string_view text, const ControlSettings& known);

  /// Of several lines for one part, the last counts.
  [[nodiscard]] ControlSettings settings() const;
  /// A sentence for each line that does not count, which starts with its number and a colon.
  [[nodiscard]] std::vector<std::string> faults() const;
  [[nodiscard]] std::string text() const;

  /// Rewrites the line of that part, or adds one. False if it says that already.
  bool set(const ControlSetting& setting);
  /// Removes the lines of an action, or of all if the name is empty. False if there are none.
  bool reset(std::string_view action);

 private:
  struct Line {
    std::string text;
    std::optional<ControlSetting> setting;
    std::string comment;  ///< At the end of a setting.
    std::string fault;
  };

  std::vector<Line> lines_;
};

}  // namespace toco
