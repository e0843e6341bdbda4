// Typing one line, and the frame that all popups share.
#include <algorithm>
#include <utility>

#include "compiler/text/lexer.h"
#include "graph-editor/canvas/completion.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

constexpr const char* popup_id = "canvas popup";

/// The bytes of the `which`th number, with a minus sign that is no subtraction.
std::optional<std::pair<std::size_t, std::size_t>> find_number(std::string_view text, std::size_t which) {
  Diagnostics ignored;
  const std::vector<syntax::Token> tokens = syntax::lex(text, Project::main, ignored).tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != syntax::TokenKind::Integer && tokens[i].kind != syntax::TokenKind::Float) continue;
    if (which-- > 0) continue;
    const auto start = static_cast<std::size_t>(tokens[i].text.data() - text.data());
    return std::pair(start > 0 && text[start - 1] == '-' ? start - 1 : start, start + tokens[i].text.size());
  }
  return std::nullopt;
}

class PromptPopup : public Popup {
 public:
  PromptPopup(Stage& stage, ImVec2 corner, float width, Prompt prompt)
      : Popup("prompt", corner),
        stage_(stage),
        width_(width),
        prompt_(std::move(prompt)),
        input_(prompt_.text) {
    if (const auto range = prompt_.number ? find_number(prompt_.text, *prompt_.number) : std::nullopt) {
      input_.select(range->first, range->second);
    }
    const Box* card = prompt_.scope ? stage.scene().find(*prompt_.scope) : nullptr;
    if (card == nullptr) return;
    const StableId where = card->kind == CardKind::Frame ? card->id : stage.holder_of(*card);
    completion_.emplace(
        stage, catalogue(stage.project(), {stage.scene().canvas.module, where}, stage.survey()), card);
  }

  bool draw() override {
    const Face face = completion_ ? Face::Code : Face::Regular;
    const float needed = px(theme::measure(input_.text(), face) * 1.1F + 40);
    width_ = std::clamp(std::max(width_, needed), px(completion_ ? 320 : 200), px(760));
    if (input_.draw(prompt_.hint, width_, face)) {
      refusal_.clear();
      if (completion_) completion_->update(input_);
    }
    if (completion_ && completion_->draw(input_, width_)) return true;
    if (!refusal_.empty()) {
      paragraph(refusal_, theme::error, width_ / px(1));
      landmark("popup/refusal", refusal_);
    }
    if (!input_.entered() && !input_.tabbed()) return true;
    if (changed()) refusal_ = stage_.refusal_of({prompt_.command(input_.text())}).value_or("");
    if (!refusal_.empty()) return true;
    commit(input_.tabbed());
    return false;
  }

  void dismiss() override { commit(false); }

 private:
  [[nodiscard]] bool changed() const { return input_.text() != prompt_.text; }

  void commit(bool go_on) {
    std::optional<SocketRef> next;
    if (const Hit at = go_on && prompt_.socket ? stage_.find(*prompt_.socket) : Hit{}; at.socket != nullptr) {
      if (at.socket != &at.box->sockets.back()) next.emplace(*at.box, *(at.socket + 1));
    }
    const auto after = [&stage = stage_, next, edits = changed()](const Outcome& /*outcome*/) {
      stage.wants_to_type = next;
      // Only the cards that the text has made are unplaced.
      stage.wants_to_show = edits && !next && !std::ranges::all_of(stage.scene().boxes, &Box::placed);
    };
    if (!changed()) return after({});
    stage_.request(prompt_.title, prompt_.command(input_.text()), after);
  }

  Stage& stage_;
  float width_;
  Prompt prompt_;
  LineInput input_;
  std::optional<Completion> completion_;
  std::string refusal_;
};

/// Keeps all of the popup in the window.
void place_window(Popup& popup) {
  const ImVec2 room = ImGui::GetIO().DisplaySize;
  popup.corner = {std::max(std::min(popup.corner.x, room.x - popup.size.x), 0.0F),
                  std::max(std::min(popup.corner.y, room.y - popup.size.y), 0.0F)};
  ImGui::SetNextWindowPos(popup.corner);
}

}  // namespace

void open_prompt(Stage& stage, ImVec2 over, float width, Prompt prompt) {
  if (stage.scene().read_only) return;
  stage.next_popup =
      std::make_unique<PromptPopup>(stage, ImVec2{over.x - px(6), over.y - px(8)}, width, std::move(prompt));
}

void draw_popup(Stage& stage) {
  if (stage.next_popup) {
    stage.popup = std::move(stage.next_popup);
    ImGui::OpenPopup(popup_id);
  }
  if (!stage.popup) return;
  stage.popup_frame = ImGui::GetFrameCount();
  Popup& popup = *stage.popup;
  const bool escaped = std::exchange(stage.close_popup, false) || key_pressed(ImGuiKey_Escape);
  place_window(popup);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
  const bool open = ImGui::BeginPopup(
      popup_id, ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (!open) {
    if (!escaped) popup.dismiss();
    stage.popup.reset();
    return;
  }
  const bool stays = !escaped && popup.draw();
  popup.size = ImGui::GetWindowSize();
  if (stays && wants_landmarks()) {
    landmark("popup/" + popup.name, popup.corner,
             {popup.corner.x + popup.size.x, popup.corner.y + popup.size.y});
  }
  if (!stays) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  if (!stays) stage.popup.reset();
}

}  // namespace toco::editor::canvas
