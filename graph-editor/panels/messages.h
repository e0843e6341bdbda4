// What the editor has to say: passing messages, refusals, and questions.
#pragma once

#include <imgui.h>

#include <deque>
#include <span>

#include "graph-editor/ui/workspace.h"

namespace toco::editor {

/// Messages near the window's lower edge, which go by themselves or at a click.
class Toasts {
 public:
  void add(std::string text, LogLine::Kind kind);
  void draw();

 private:
  struct Toast {
    std::string text;
    LogLine::Kind kind{};
    double until = 0;
  };
  std::deque<Toast> toasts_;
};

/// Shows `Workspace::refusal` at the pointer. One with offers takes the keyboard; one with none goes with the
/// next click or key, which still has its effect.
class RefusalView {
 public:
  void draw(Workspace& workspace, bool key_pressed);

 private:
  void draw_offers(Workspace& workspace);

  std::optional<Refusal> refusal_;
  ImVec2 at_;
  int choice_ = 0;
};

/// A modal question, shown for as long as this is called. It gives the index of the answer, once there is
/// one. The arrow keys and Tab move `choice`, Enter takes it, and Escape gives `on_escape`.
std::optional<int> ask(const char* name, std::string_view heading, std::string_view text,
                       std::span<const char* const> answers, int& choice, std::optional<int> on_escape = {});

}  // namespace toco::editor
