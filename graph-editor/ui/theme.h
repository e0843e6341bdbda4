// Colours, fonts and sizes.
#pragma once

#include <imgui.h>

#include <string_view>

#include "graph-editor/model/scene.h"

namespace toco::editor::theme {

inline constexpr ImU32 canvas = IM_COL32(0x17, 0x19, 0x1e, 0xff);
inline constexpr ImU32 panel = IM_COL32(0x1f, 0x22, 0x29, 0xff);
inline constexpr ImU32 card = IM_COL32(0x2a, 0x2e, 0x37, 0xff);
inline constexpr ImU32 raised = IM_COL32(0x34, 0x39, 0x45, 0xff);
inline constexpr ImU32 seam = IM_COL32(0x11, 0x12, 0x16, 0xff);
inline constexpr ImU32 field = IM_COL32(0x1b, 0x1e, 0x24, 0xff);
inline constexpr ImU32 border = IM_COL32(0x3a, 0x40, 0x4c, 0xff);
inline constexpr ImU32 text = IM_COL32(0xdd, 0xe1, 0xe8, 0xff);
inline constexpr ImU32 dim_text = IM_COL32(0x8f, 0x97, 0xa6, 0xff);
inline constexpr ImU32 accent = IM_COL32(0x5c, 0xa8, 0xff, 0xff);
inline constexpr ImU32 selected = IM_COL32(0xff, 0xc1, 0x5c, 0xff);
inline constexpr ImU32 warning = IM_COL32(0xe5, 0xb5, 0x4b, 0xff);
inline constexpr ImU32 error = IM_COL32(0xf0, 0x6a, 0x6a, 0xff);
inline constexpr ImU32 good = IM_COL32(0x6c, 0xcb, 0x8f, 0xff);

/// Styles the current ImGui context and gives it the fonts. Call it first, and between frames for a new
/// scale.
void apply(float scale);
/// Pixels to a point. ImGui works in pixels, so multiply every size by this.
float scale();
/// So many points as whole pixels.
float px(float points);
/// The colour with that opacity, from 0 to 1.
ImU32 faded(ImU32 color, float opacity);
/// The font that looks best when drawn `pixels` high. Pass that height to `ImDrawList::AddText`. Capitals are
/// centred in it.
ImFont* font(Face face, float pixels);
/// The font of panels, at their size.
ImFont* font(Face face);
/// A `Measure`. It does not depend on the scale.
float measure(std::string_view line, Face face);

}  // namespace toco::editor::theme
