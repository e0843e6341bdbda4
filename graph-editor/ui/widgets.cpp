#include "graph-editor/ui/widgets.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

#include "graph-editor/ui/imgui_versions.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::widgets {
namespace {

using theme::px;

constexpr float tooltip_seconds = 0.45F;

void write(std::string_view text) { ImGui::TextUnformatted(text.data(), text.data() + text.size()); }

/// An id for any text, `##` included.
class Scope {
 public:
  explicit Scope(const std::string& name) { ImGui::PushID(static_cast<int>(std::hash<std::string>()(name))); }
  ~Scope() { ImGui::PopID(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
};

void fill_item(ImU32 color) {
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), color,
                                            ImGui::GetStyle().FrameRounding);
}

ImVec2 item_center() { return ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter(); }

void ring_if_active() {
  if (!ImGui::IsItemActive()) return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      theme::faded(theme::accent, 0.7F), ImGui::GetStyle().FrameRounding, 0,
                                      px(1));
}

}  // namespace

void begin_area(const std::string& name, ImVec2 min, ImVec2 max, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(min);
  ImGui::SetNextWindowSize({std::max(1.0F, max.x - min.x), std::max(1.0F, max.y - min.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name.c_str(), nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
  ImGui::PopStyleVar(4);
}

float text_width(std::string_view text, Face face) {
  const ImFont* font = theme::font(face);
  return text.empty() ? 0
                      : std::ceil(font->CalcTextSizeA(font->FontSize, FLT_MAX, 0, text.data(), text.end()).x);
}

float draw_line(ImVec2 at, float right, std::string_view text, ImU32 color, Face face) {
  const ImFont* font = theme::font(face);
  std::string line(text.substr(0, std::min<std::size_t>(text.find('\n'), 2000)));
  if (line.size() < text.size() || at.x + text_width(line, face) > right) {
    const char* rest = nullptr;
    const float room = right - at.x - text_width("…", face);
    if (room <= 0) return at.x;
    font->CalcTextSizeA(font->FontSize, room, 0, line.data(), line.data() + line.size(), &rest);
    line = line.substr(0, rest - line.data()) + "…";
  }
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize, at, color, line.data(),
                                      line.data() + line.size());
  return at.x + text_width(line, face);
}

void paragraph(std::string_view text, ImU32 color, Face face) {
  if (text.empty()) return;
  ImGui::PushFont(theme::font(face));
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos();
  write(text);
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void title(std::string_view text, float points) {
  ImGui::PushFont(theme::font(Face::Bold, px(points)));
  write(text);
  ImGui::PopFont();
}

void section(std::string_view text) {
  ImGui::Dummy({0, px(2)});
  ImGui::PushStyleColor(ImGuiCol_Text, theme::dim_text);
  title(text, 12);
  ImGui::PopStyleColor();
}

void placeholder(std::string_view text) {
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  placeholder(text, min, {min.x + room.x, min.y + room.y});
}

void placeholder(std::string_view text, ImVec2 min, ImVec2 max) {
  const ImVec2 room{max.x - min.x, max.y - min.y};
  const float wrap = std::max(px(40), room.x - px(24));
  const ImVec2 size = ImGui::CalcTextSize(text.data(), text.end(), false, wrap);
  const ImVec2 at{min.x + (room.x - size.x) / 2, min.y + std::max(0.0F, (room.y - size.y) / 2)};
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, theme::dim_text, text.data(), text.end(), wrap);
}

void tooltip(std::string_view text) {
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown() ||
      ImGui::GetCurrentContext()->HoveredIdNotActiveTimer < tooltip_seconds) {
    return;
  }
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(px(420));
  write(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const std::string& name, std::string_view label, bool primary, float width) {
  const Scope scope(name);
  const float natural = text_width(label) + px(24);
  const bool clicked = ImGui::InvisibleButton("", {width > 0 ? width : natural, px(26)});
  const bool lit = ImGui::IsItemHovered();
  if (primary) {
    fill_item(lit ? IM_COL32(0x47, 0x8a, 0xdc, 0xff) : IM_COL32(0x37, 0x74, 0xc2, 0xff));
  } else {
    fill_item(ImGui::GetColorU32(lit ? ImGuiCol_ButtonHovered : ImGuiCol_Button));
  }
  const ImVec2 center = item_center();
  const float left = std::max(center.x - natural / 2, ImGui::GetItemRectMin().x) + px(12);
  draw_line({left, center.y - ImGui::GetFontSize() / 2}, ImGui::GetItemRectMax().x - px(4), label,
            primary ? IM_COL32_WHITE : theme::text);
  landmark(name, label);
  return clicked;
}

bool icon_button(const std::string& name, Icon icon, std::string_view tip, bool enabled, bool on) {
  const Scope scope(name);
  const bool clicked = ImGui::InvisibleButton("", {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
  const bool lit = enabled && ImGui::IsItemHovered();
  if (lit || on) fill_item(on ? theme::faded(theme::accent, 0.22F) : theme::raised);
  const ImU32 color = on ? theme::accent : lit ? theme::text : IM_COL32(0xae, 0xb5, 0xc2, 0xff);
  draw_icon(*ImGui::GetWindowDrawList(), icon, item_center(),
            enabled ? color : IM_COL32(0x4d, 0x53, 0x60, 0xff));
  tooltip(tip);
  landmark(name, tip);
  return clicked && enabled;
}

bool checkbox(const std::string& name, const char* label, bool value) {
  const Scope scope(name);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  const bool clicked = ImGui::Checkbox(label, &value);
  ImGui::PopStyleVar();
  landmark(name, value ? "on" : "off");
  return clicked;
}

void Row::add_icon(Icon icon, ImU32 color) {
  draw_icon(*ImGui::GetWindowDrawList(), icon, {text.x + px(7), text.y + ImGui::GetFontSize() / 2}, color);
  text.x += px(22);
}

void Row::add_text(std::string_view words, ImU32 color, Face face) {
  text.x = draw_line(text, right, words, color, face) + px(8);
}

void Row::add_note(std::string_view words, ImU32 color) {
  const float left = std::max(right - text_width(words), (text.x + right) / 2);
  draw_line({left, text.y}, right, words, color);
  right = left - px(8);
}

float row_height() { return ImGui::GetFrameHeight(); }

Row row(const std::string& name, std::string_view landmark_text, bool selected, float height, float spare) {
  const Scope scope(name);
  const ImVec2 min = ImGui::GetCursorScreenPos();
  const ImVec2 max{min.x + ImGui::GetContentRegionAvail().x, min.y + (height > 0 ? height : row_height())};
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::InvisibleButton("", {std::max(1.0F, max.x - min.x - spare), max.y - min.y});
  ImGui::PopStyleVar();
  Row result{.clicked = ImGui::IsItemClicked(),
             .hovered = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
                        ImGui::IsMouseHoveringRect(min, max),
             .text = {min.x + px(8), min.y + ImGui::GetStyle().FramePadding.y},
             .right = max.x - std::max(spare, px(8))};
  result.double_clicked = result.clicked && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (selected || result.hovered) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        min, max, selected ? ImGui::GetColorU32(ImGuiCol_Header) : IM_COL32(0xff, 0xff, 0xff, 0x0e), px(4));
  }
  landmark(name, landmark_text);
  return result;
}

bool input(const std::string& name, std::string& text, const char* hint, float width) {
  const Scope scope(name);
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint("##", hint, &text);
  ring_if_active();
  landmark(name, text);
  return ImGui::IsItemDeactivated() && enter_pressed();
}

std::optional<std::string> field(const std::string& name, const std::string& value, const FieldStyle& style) {
  static std::map<ImGuiID, std::string> drafts;
  const Scope scope(name);
  const ImGuiID id = ImGui::GetID("##");
  const auto draft = drafts.extract(id);
  std::string text =
      draft && ImGui::GetCurrentContext()->ActiveIdPreviousFrame == id ? draft.mapped() : value;
  ImGui::PushFont(theme::font(style.face));
  ImGui::SetNextItemWidth(style.width);
  if (style.lines > 0) {
    const float lines =
        static_cast<float>(std::max<std::ptrdiff_t>(style.lines, std::ranges::count(text, '\n') + 1));
    ImGui::InputTextMultiline("##", &text, {style.width, lines * ImGui::GetFontSize() + px(8)});
  } else {
    ImGui::InputTextWithHint("##", style.hint, &text);
  }
  ImGui::PopFont();
  ring_if_active();
  landmark(name, text);
  if (ImGui::GetActiveID() == id) {
    drafts[id] = text;
  } else if (text != value) {
    return text;
  }
  return std::nullopt;
}

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressedMap(key); }

bool enter_pressed() { return pressed(ImGuiKey_Enter) || pressed(imgui_versions::keypad_enter); }

bool steer(int& choice, int count) {
  const int step =
      static_cast<int>(pressed(ImGuiKey_DownArrow)) - static_cast<int>(pressed(ImGuiKey_UpArrow));
  choice = count == 0 ? 0 : (std::min(choice, count - 1) + step + count) % count;
  return step != 0;
}

bool begin_dialog(const char* name, std::string_view heading, float points_wide) {
  if (!ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(px(points_wide), screen.x - px(16));
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - px(16)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(18)});
  const bool open = ImGui::BeginPopupModal(
      name, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
  if (!open) return false;
  // Fading in would draw the whole window again and again.
  ImGui::GetCurrentContext()->DimBgRatio = 1;
  title(heading, 18);
  landmark(std::string("dialog/") + name, heading);
  ImGui::Dummy({0, px(2)});
  return true;
}

}  // namespace toco::editor::widgets
