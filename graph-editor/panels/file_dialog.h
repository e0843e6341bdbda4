#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace toco::editor {

/// A modal file browser that opens a project, or creates one and opens that.
class FileDialog {
 public:
  /// It may throw `Error`, which the dialog shows.
  using Open = std::function<void(const std::filesystem::path&)>;

  /// For an existing project.
  FileDialog(const std::filesystem::path& folder, Open open);
  /// For a new one with that text. It suggests a free name that starts with `stem`.
  FileDialog(const std::filesystem::path& folder, Open open, std::string heading, const std::string& stem,
             std::string source);

  /// False once it has closed.
  bool draw();

 private:
  struct Item {
    std::string name;
    bool folder = false;
  };

  void browse(const std::filesystem::path& folder);
  void draw_folder();
  bool draw_items();
  bool accept();

  Open open_;
  std::string heading_ = "Open a project";
  std::optional<std::string> source_;
  std::filesystem::path folder_;
  std::vector<Item> items_;
  std::string name_;
  std::string fault_;
  bool focus_name_ = true;
};

/// The path with `~` for the user's home.
std::string shortened(const std::filesystem::path& path);

}  // namespace toco::editor
