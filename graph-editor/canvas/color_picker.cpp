#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "graph-editor/canvas/live_edit.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::canvas {
namespace {

constexpr int decimals = 3;

/// Edits the literals of a hex code, an `rgb` call or a record as they stand; anything else becomes a code.
class ColorPicker : public Popup {
 public:
  ColorPicker(Stage& stage, const SocketRef& socket, ImVec2 corner)
      : Popup("color", corner), stage_(stage), socket_(socket) {
    const Socket& found = *stage.find(socket).socket;
    if (found.shows != Socket::Shows::Color) return;
    for (std::size_t i = 0; i < 4; ++i)
      color_[i] = static_cast<float>(found.color >> (24 - 8 * i) & 255) / 255;
  }

  bool draw() override {
    const Socket* socket = stage_.find(socket_).socket;
    if (socket == nullptr) return false;
    const bool has_alpha = socket->shows == Socket::Shows::Color && socket->numbers.size() == 4;
    const bool typing = ImGui::GetIO().WantTextInput;
    ImGui::SetNextItemWidth(px(230));
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoLabel | ImGuiColorEditFlags_NoOptions |
        ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex |
        (has_alpha ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    const bool changed = ImGui::ColorPicker4("##color", color_.data(), flags);
    landmark("popup/picker");
    if (changed) show(*socket);
    if (!ImGui::IsAnyItemActive()) dismiss();
    return typing || ImGui::IsWindowAppearing() || !key_pressed(ImGuiKey_Enter);
  }

  void dismiss() override {
    if (edit_) edit_->commit("Pick a colour");
    edit_.reset();
  }

 private:
  [[nodiscard]] unsigned code() const {
    const auto byte = [&](std::size_t i) {
      return static_cast<unsigned>(std::lround(std::clamp(color_[i], 0.0F, 1.0F) * 255));
    };
    return byte(0) << 16 | byte(1) << 8 | byte(2);
  }

  void show(const Socket& socket) {
    const std::size_t count = socket.shows == Socket::Shows::Color ? socket.numbers.size() : 0;
    const bool in_place = count == 1 || count == 3 || count == 4;
    if (!edit_) {
      edit_.emplace(stage_);
      if (in_place) edit_->hold(socket.numbers);
    }
    if (!in_place) return edit_->set(socket.inlet, fmt::format("{}.hex(0x{:06x})", draw_name(), code()));
    std::vector<double> values;
    for (std::size_t channel = 0; channel < count; ++channel)
      values.push_back(std::round(color_[channel] * 1000.0) / 1000);
    edit_->set(count == 1 ? std::vector<double>{static_cast<double>(code())} : values, decimals);
  }

  [[nodiscard]] std::string draw_name() const {
    const Module& module = stage_.project()[stage_.scene().canvas.module];
    for (const auto& [use, id] : module.uses) {
      if (stage_.project()[id].key == "std.draw") return module.graph[use].name;
    }
    return "draw";
  }

  Stage& stage_;
  SocketRef socket_;
  std::array<float, 4> color_{1, 1, 1, 1};
  std::optional<LiveEdit> edit_;
};

}  // namespace

void open_color_picker(Stage& stage, const SocketRef& socket, ImVec2 corner) {
  stage.next_popup = std::make_unique<ColorPicker>(stage, socket, corner);
}

}  // namespace toco::editor::canvas
