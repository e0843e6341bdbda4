#include "graph-editor/ui/theme.h"

#include <algorithm>
#include <cmath>

#include "graph-editor/ui/font_atlas.h"

namespace toco::editor::theme {
namespace {

float current_scale = 1;

/// A font's em, as a part of the height that it is drawn at.
float em_of(Face face) { return face == Face::Code ? 12.5F / card_text_size : 13.0F / card_text_size; }

void set_colors(ImGuiStyle& style) {
  const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set(text, {ImGuiCol_Text});
  set(faded(dim_text, 0.85F), {ImGuiCol_TextDisabled});
  set(panel, {ImGuiCol_WindowBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_BorderShadow, ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg,
          ImGuiCol_ResizeGrip, ImGuiCol_TableRowBg});
  set(IM_COL32(0x26, 0x2a, 0x32, 0xff), {ImGuiCol_PopupBg});
  set(border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_TableBorderStrong,
               ImGuiCol_TableBorderLight});
  set(IM_COL32(0x15, 0x17, 0x1c, 0xff), {ImGuiCol_FrameBg, ImGuiCol_FrameBgActive});
  set(IM_COL32(0x19, 0x1c, 0x22, 0xff), {ImGuiCol_FrameBgHovered});
  set(raised, {ImGuiCol_Button, ImGuiCol_Tab, ImGuiCol_TableHeaderBg});
  set(IM_COL32(0x42, 0x49, 0x58, 0xff), {ImGuiCol_ButtonHovered, ImGuiCol_TabHovered});
  set(IM_COL32(0x52, 0x5b, 0x6d, 0xff), {ImGuiCol_ButtonActive, ImGuiCol_TabActive,
                                         ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  set(faded(accent, 0.24F), {ImGuiCol_Header});
  set(faded(accent, 0.16F), {ImGuiCol_HeaderHovered});
  set(faded(accent, 0.32F), {ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
  set(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_SeparatorHovered,
               ImGuiCol_SeparatorActive, ImGuiCol_NavHighlight, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram});
  set(IM_COL32(0, 0, 0, 0x80), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

void apply(float scale) {
  current_scale = scale;
  FontAtlas::shared().install();
  ImGui::GetIO().FontDefault = font(Face::Regular);
  ImGui::GetIO().MouseDragThreshold = 4 * scale;
  ImGui::GetIO().MouseDoubleClickMaxDist = 5 * scale;

  ImGuiStyle style;
  style.WindowPadding = {10, 8};
  style.FramePadding = {8, 3};
  style.ItemSpacing = {8, 6};
  style.ItemInnerSpacing = {6, 4};
  style.CellPadding = {4, 3};
  style.WindowMinSize = {8, 8};
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
  style.ScrollbarSize = 11;
  style.IndentSpacing = 16;
  style.ScaleAllSizes(scale);
  style.DisabledAlpha = 0.4F;
  set_colors(style);
  ImGui::GetStyle() = style;
}

float scale() { return current_scale; }

float px(float points) { return std::round(points * current_scale); }

ImU32 faded(ImU32 color, float opacity) {
  const auto alpha = static_cast<ImU32>(static_cast<float>(color >> IM_COL32_A_SHIFT) * opacity);
  return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

ImFont* font(Face face, float pixels) {
  const float step = pixels <= 32 ? 1 : pixels <= 64 ? 4 : 16;
  const float height = std::clamp(std::round(pixels / step) * step, 4.0F, 128.0F);
  return FontAtlas::shared().font(face, height * em_of(face), static_cast<int>(height));
}

ImFont* font(Face face) {
  return FontAtlas::shared().font(face, card_text_size * em_of(face) * current_scale,
                                  static_cast<int>(px(18)));
}

float measure(std::string_view line, Face face) {
  return FontAtlas::shared().width(line, face) * card_text_size * em_of(face);
}

}  // namespace toco::editor::theme
