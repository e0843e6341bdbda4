#pragma once

#include <memory>

#include "graph-editor/panels/actions_ui.h"
#include "graph-editor/panels/file_dialog.h"
#include "graph-editor/panels/messages.h"
#include "graph-editor/ui/settings.h"

namespace toco::editor {

class GamePanel;
class ProjectView;
class Textures;

/// All that is in the editor's window: the menus, and the start screen or a project. Only `open` throws.
class Editor {
 public:
  /// `scale` overrides the setting until the user changes that. `wake` is as for `Runner`.
  Editor(Settings& settings, Textures& textures, std::optional<float> scale, std::function<void()> wake);
  ~Editor();
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  /// @throws Error if it cannot; the project that was open then stays so.
  void open(const std::filesystem::path& file);
  /// These wait for what is being typed, and ask before they lose any of it.
  void ask_to_open(const std::filesystem::path& file);
  void quit();
  /// Opens a program, shows a recording in the timeline, or imports an asset.
  void take_dropped(const std::filesystem::path& file);

  /// Call it between frames.
  void update();
  /// `key` is the one that this frame has, if any.
  void draw(const std::optional<Keystroke>& key);
  void save_settings();

  /// Whether another `update` and frame are due at once.
  [[nodiscard]] bool has_work() const;
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] bool game_has_keyboard() const;
  /// Null while no project is open.
  [[nodiscard]] GamePanel* game_panel() const;
  /// None if it is to follow the display.
  [[nodiscard]] std::optional<float> scale() const { return scale_; }
  [[nodiscard]] std::string title() const;

 private:
  Actions own_actions();
  [[nodiscard]] const Actions& actions() const;
  void set_scale(std::optional<float> scale);
  void leave_project(std::function<void()> then);
  void browse();
  void create(std::string heading, std::string stem, std::string_view source);
  [[nodiscard]] std::filesystem::path usual_folder() const;
  void guarded(const std::function<void()>& task);
  void take_key(const Keystroke& key);
  float draw_bar();
  void draw_parts(const std::optional<Keystroke>& key);
  void draw_leaving();

  Settings* settings_;
  Textures* textures_;
  std::function<void()> wake_;
  std::optional<float> scale_;
  Actions start_actions_;
  std::unique_ptr<ProjectView> project_;
  std::optional<FileDialog> file_dialog_;
  CommandPalette palette_;
  KeySheet key_sheet_;
  Toasts toasts_;
  std::function<void()> chosen_;   ///< From a menu or the palette; it runs once that has closed.
  std::function<void()> leaving_;  ///< What to do once the project may be left.
  bool may_leave_ = false;
  int leaving_frames_ = 0;
  int leaving_choice_ = 0;
  double next_save_ = 0;
  bool finished_ = false;
};

}  // namespace toco::editor
