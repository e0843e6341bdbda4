#include "graph-editor/canvas/socket_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph-editor/canvas/gestures.h"
#include "graph-editor/canvas/popups.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor::canvas {
namespace {

using Shows = Socket::Shows;

std::string summary_of(const Stage& stage, const Socket& socket) {
  switch (socket.shows) {
    case Shows::Nothing:
      return socket.inlet.kind == Inlet::Kind::Append ? "Add a row" : socket.missing ? "?" : socket.text;
    case Shows::Wire: {
      const Box* source = socket.source ? stage.scene().find(socket.source->node) : nullptr;
      const graph::Node* node = socket.source ? stage.node(socket.source->node) : nullptr;
      const bool parameter = node != nullptr && node->kind == graph::NodeKind::Parameter;
      const std::string name = parameter ? node->name : source != nullptr ? title_of(*source) : "";
      return "← " + name + (socket.source && !socket.source->field.empty() ? "." + socket.source->field : "");
    }
    case Shows::Color: return "";
    case Shows::Curve: return fmt::format("{} points", socket.numbers.size() / 2);
    case Shows::Grid:
      return fmt::format("{} × {}", socket.columns,
                         static_cast<int>(socket.numbers.size()) / std::max(socket.columns, 1));
    case Shows::Reference:
    case Shows::Numbers:
    case Shows::Bool:
    case Shows::Text:
    case Shows::Case:
    case Shows::Expression: break;
  }
  return socket.text.substr(0, socket.text.find('\n'));
}

void paint_field(const Anchor& area, ImU32 fill, const std::string& text, ImU32 color, bool centred) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  list.AddRectFilled(area.min, area.max, fill, ImGui::GetStyle().FrameRounding);
  const float middle = std::floor((area.min.x + area.max.x - ImGui::CalcTextSize(text.c_str()).x) / 2);
  list.PushClipRect(area.min, {area.max.x - padding.x / 2, area.max.y}, true);
  list.AddText({centred ? std::max(middle, area.min.x + padding.x / 2) : area.min.x + padding.x,
                area.min.y + padding.y},
               color, text.c_str());
  list.PopClipRect();
}

ImU32 fill_of(bool hovered) {
  return ImGui::GetColorU32(hovered ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg);
}

void draw_numbers(Stage& stage, const SocketRef& ref, const Socket& socket, const Anchor& area) {
  const float each = (area.max.x - area.min.x + px(3)) / static_cast<float>(socket.numbers.size());
  for (std::size_t i = 0; i < socket.numbers.size(); ++i) {
    const NumberBox& number = socket.numbers[i];
    const float left = area.min.x + each * static_cast<float>(i);
    const Anchor part{{left, area.min.y}, {left + each - px(3), area.max.y}};
    const bool hovered = ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(part.min, part.max);
    const auto dragged = stage.dragged_numbers.find(number.literal);
    const double value = dragged != stage.dragged_numbers.end() ? dragged->second : number.value;
    paint_field(part, fill_of(hovered), fmt::format("{}", value), theme::text, true);
    if (hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!hovered || !ImGui::IsItemActivated() || stage.busy() || stage.scene().read_only) continue;
    stage.button = ImGuiMouseButton_Left;
    stage.gesture = drag_number(stage, number, stage.wanted_type(*stage.find(ref).box, socket),
                                [&stage, ref, area, i] { type_into(stage, ref, area, i); });
  }
}

}  // namespace

void draw_socket_field(Stage& stage, const Box& box, const Socket& socket, float width) {
  const SocketRef ref(box, socket);
  ImGui::PushID(static_cast<int>(&socket - box.sockets.data()));
  bool on = socket.text == "true";
  const bool is_bool = socket.shows == Shows::Bool;
  const bool clicked =
      is_bool ? ImGui::Checkbox("##field", &on)
              : ImGui::InvisibleButton("field", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  ImGui::PopID();
  const Anchor area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  if (socket.shows == Shows::Numbers && !socket.numbers.empty())
    return draw_numbers(stage, ref, socket, area);
  if (clicked && !stage.busy()) edit_socket(stage, ref, area);
  if (is_bool) return;
  const std::uint32_t rgba = socket.color;
  const ImU32 fill = socket.shows == Shows::Color
                         ? IM_COL32(rgba >> 24, rgba >> 16 & 255, rgba >> 8 & 255, 255)
                         : fill_of(ImGui::IsItemHovered());
  const bool faint = socket.shows == Shows::Nothing || socket.shows == Shows::Wire;
  paint_field(area, fill, summary_of(stage, socket),
              socket.missing ? theme::error
              : faint        ? theme::dim_text
                             : theme::text,
              false);
}

}  // namespace toco::editor::canvas
