// What the views of one open project share. They draw from it and make requests of it.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph-editor/document/document.h"
#include "graph-editor/live/runner.h"
#include "graph-editor/model/scene.h"

namespace toco::editor {

/// Something that the user can do. The menus, the keys, the command palette and the sheet of keys read these.
struct Action {
  std::string menu;   ///< One of those in panels/actions_ui.cpp, such as `File`.
  std::string title;  ///< `Group into a function`.
  /// Such as `Ctrl+G`, `Shift+A`, `Delete` or `F2`. They do nothing while text is typed or a popup is open.
  /// While the game has the keyboard, only F keys and those with Ctrl do.
  std::vector<std::string> keys;
  std::function<void()> run;      ///< Empty for a gesture, which only the sheet lists: `Ctrl+right drag`.
  std::function<bool()> enabled;  ///< Empty if it always is.
  std::function<bool()> checked;  ///< For a setting that is on or off.
  bool while_typing = false;      ///< Its keys also work in a text field, which they leave first.
  bool starts_group = false;      ///< The menu has a line above it.
};

class Workspace {
 public:
  /// @throws Error if the file cannot be opened.
  Workspace(const std::filesystem::path& file, std::function<void()> wake);

  [[nodiscard]] const Revision& revision() const;
  /// May be of an earlier revision, or null. It and `status` stay the same for a frame.
  [[nodiscard]] const Analysis* analysis() const;
  [[nodiscard]] const RunStatus& status() const;
  Document& document();
  Runner& runner();

  /// The canvas on view. If an edit removes it, the nearest one around it takes its place.
  [[nodiscard]] CanvasRef canvas() const;
  /// The canvases that were entered to get here, and then this one.
  [[nodiscard]] const std::vector<CanvasRef>& trail() const;
  /// These take effect between frames. `through` is the call that was entered, if any.
  void enter(CanvasRef canvas, std::optional<StableId> through = {});
  void leave();
  /// Goes to a node's canvas and selects its card, which the canvas then brings into view.
  void reveal(NodeRef node);
  std::optional<StableId> take_revealed();

  /// Of the canvas on view. It is rebuilt between frames, which `scene_version` counts. A drag may `shift`
  /// it.
  Scene& scene();
  [[nodiscard]] std::uint64_t scene_version() const;

  /// Cards of this canvas; the inspector shows the last.
  std::vector<StableId> selection;

  using Done = std::function<void(const Outcome&)>;
  /// Makes a change on this canvas after the frame. Cards that only the layout has placed are fixed where
  /// they are, in the same step. What it makes is selected. A refusal is shown at the pointer, with its
  /// offers.
  void request(std::string title, std::vector<Command> commands, Done done = {});
  /// The same, if it passes `vet`.
  void request_vetted(std::string title, std::vector<Command> commands, Done done = {});

  /// Shows a passing message.
  void tell(std::string message, LogLine::Kind kind = LogLine::Kind::Note);

  /// As `request`, for the canvas that the change names, which need not be on view.
  void request(Change change, Done done = {});
  /// These take effect between frames, after the requests. Undo and redo go to where the change was made.
  void undo();
  void redo();
  void save();
  void resolve(Document::Side side);

  /// The cards of a module of this revision.
  const Cards& cards(ModuleId module);
  /// Null if this revision has no such node.
  const graph::Node* find(NodeRef node);
  /// For each of `trail`, the call through which it was entered, if any.
  [[nodiscard]] const std::vector<std::optional<StableId>>& calls() const { return calls_; }

  /// Does what was requested, and takes in the news of the files and the game. Call it between frames.
  /// It throws nothing: errors become messages.
  void update();
  /// Whether `update` has requests to see to.
  [[nodiscard]] bool has_work() const { return !tasks_.empty() || save_due_; }
  /// What `tell` was given since the last call.
  std::vector<LogLine> take_messages();

  std::vector<Action> actions;
  /// The last refusal, until it is dismissed. A `Done` that shows it in its own way resets this.
  std::optional<Refusal> refusal;
  /// The latest lines from the game and from `tell`.
  std::deque<LogLine> log;

 private:
  void later(std::function<void()> task);
  void guarded(const std::function<void()>& task);
  void apply(Change change, bool vetted, const Done& done);
  void pin_cards(Change& change) const;
  void travel(const std::optional<Document::Step>& step, std::string_view verb);
  void take_revision();
  void poll_files();
  void add_to_log(LogLine line);
  [[nodiscard]] bool is_canvas(CanvasRef canvas);
  std::vector<CanvasRef> canvases_around(CanvasRef canvas);
  void go_to(CanvasRef canvas);
  void set_trail(std::vector<CanvasRef> trail);
  void show(NodeRef node);
  void rebuild_scene();

  Document document_;
  Runner runner_;
  std::shared_ptr<const Revision> revision_;
  std::shared_ptr<const Analysis> analysis_;
  RunStatus status_;
  std::map<ModuleId, Cards> cards_;
  std::vector<CanvasRef> trail_{{Project::main, {}}};
  std::vector<std::optional<StableId>> calls_{std::nullopt};
  std::optional<StableId> revealed_;
  Scene scene_;
  std::uint64_t scene_version_ = 0;
  std::deque<std::function<void()>> tasks_;
  bool save_due_ = false;
  std::vector<LogLine> messages_;
  std::chrono::steady_clock::time_point next_poll_;
};

}  // namespace toco::editor
