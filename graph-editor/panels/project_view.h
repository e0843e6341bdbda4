#pragma once

#include "graph-editor/canvas/canvas_view.h"
#include "graph-editor/inspect_views/debug_view.h"
#include "graph-editor/panels/assets_panel.h"
#include "graph-editor/panels/build_button.h"
#include "graph-editor/panels/game_panel.h"
#include "graph-editor/panels/layout.h"
#include "graph-editor/panels/libraries_panel.h"
#include "graph-editor/panels/messages.h"
#include "graph-editor/panels/outline.h"
#include "graph-editor/panels/reports.h"
#include "graph-editor/panels/text_panel.h"
#include "graph-editor/time_views/time_views.h"
#include "graph-editor/version_views/versions_panel.h"

namespace toco::editor {

/// An open project, with its canvas and panels.
class ProjectView {
 public:
  /// @throws Error if the file cannot be opened.
  ProjectView(const std::filesystem::path& file, Settings& settings, Textures& textures,
              std::function<void()> wake);
  ProjectView(const ProjectView&) = delete;
  ProjectView& operator=(const ProjectView&) = delete;

  /// Fills that part of the window.
  void draw(ImVec2 min, ImVec2 max, bool key_pressed);
  /// Fills the rest of the menu bar.
  void draw_toolbar();

  void import_asset(const std::filesystem::path& file);
  void show_recording(const std::filesystem::path& file) { time_.show_recording(file); }

  Workspace& workspace() { return workspace_; }
  GamePanel& game() { return game_; }
  [[nodiscard]] bool has_draft() const { return text_.has_draft(); }

 private:
  std::vector<Panel> panels();
  void add_actions();
  [[nodiscard]] bool paused() const;
  void step();
  void draw_history_buttons();
  void draw_compile_state(float right);
  void draw_tick(float width);
  void draw_conflict();

  Workspace workspace_;
  CanvasView canvas_{workspace_};
  GamePanel game_;
  DebugView debug_;
  OutlinePanel outline_{workspace_};
  ProblemsPanel problems_{workspace_};
  TextPanel text_{workspace_};
  AssetsPanel assets_;
  VersionsPanel versions_;
  LibrariesPanel libraries_;
  TimeViews time_;
  BuildButton build_{workspace_};
  Layout layout_;
  RefusalView refusal_;
  int conflict_choice_ = 0;
  bool conflict_put_off_ = false;
  std::int32_t shown_tick_ = 0;
  double shown_at_ = 0;
};

}  // namespace toco::editor
