#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace toco::editor {

/// What the editor remembers from one run to the next, in `toco/editor.conf` in the user's config folder.
class Settings {
 public:
  /// Reads the file. What is missing or damaged is left out.
  Settings();

  /// The number of that name, or `otherwise` if there is none from `least` to `most`.
  [[nodiscard]] float number(const std::string& name, float otherwise, float least, float most) const;
  [[nodiscard]] bool flag(const std::string& name, bool otherwise) const;
  void set(const std::string& name, float value);
  void set_flag(const std::string& name, bool value) { set(name, value ? 1 : 0); }
  /// Forgets the numbers whose names start so.
  void reset(const std::string& prefix);

  /// The latest first.
  [[nodiscard]] const std::vector<std::filesystem::path>& recent() const { return recent_; }
  void add_recent(const std::filesystem::path& file);
  void remove_recent(const std::filesystem::path& file);

  /// Writes the file, if something has changed since the last try.
  /// @throws Error if it cannot.
  void save();

 private:
  std::filesystem::path file_;  ///< Empty if the user has no home.
  std::map<std::string, float> numbers_;
  std::vector<std::filesystem::path> recent_;
  bool changed_ = false;
};

}  // namespace toco::editor
