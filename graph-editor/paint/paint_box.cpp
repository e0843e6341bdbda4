#include "graph-editor/model/geometry.h"
#include "graph-editor/paint/brush.h"
#include "graph-editor/ui/theme.h"

namespace toco::editor {
namespace {

constexpr float radius = 6;
constexpr float pin_radius = 4.5F;

constexpr ImU32 rgb(std::uint32_t code) { return IM_COL32(code >> 16U, code >> 8U & 255, code & 255, 255); }

ImU32 kind_color(CardKind kind) {
  switch (kind) {
    case CardKind::Formula:
    case CardKind::Operator: return rgb(0x33557f);
    case CardKind::Call: return rgb(0x2b655e);
    case CardKind::Select: return rgb(0x7a5a2c);
    case CardKind::Field:
    case CardKind::Index:
    case CardKind::Array:
    case CardKind::Record:
    case CardKind::With:
    case CardKind::Template: return rgb(0x4a4d7c);
    case CardKind::State: return rgb(0x733f7d);
    case CardKind::Input:
    case CardKind::Parameters: return rgb(0x3f6b38);
    case CardKind::Output:
    case CardKind::Result: return rgb(0x833c48);
    case CardKind::Expect:
    case CardKind::Test: return rgb(0x5b6030);
    case CardKind::Frame:
    case CardKind::Function: return rgb(0x2c5b70);
    case CardKind::Type: return rgb(0x594c49);
    case CardKind::Value:
    case CardKind::Reroute: break;
  }
  return rgb(0x434a58);
}

/// A lozenge for many values, and a disc for one. It is hollow if nothing is connected.
void paint_pin(const Brush& brush, Spot at, const WireLook& look, bool connected, ImU32 color) {
  const auto shape = [&](float size, ImU32 ink) {
    if (look.tint != Tint::Array && look.tint != Tint::Grid) return brush.disc(at, size, ink);
    const ImVec2 middle = brush.camera.to_screen(at);
    const float reach = brush.pixels(size * 1.25F);
    brush.list.AddQuadFilled({middle.x, middle.y - reach}, {middle.x + reach, middle.y},
                             {middle.x, middle.y + reach}, {middle.x - reach, middle.y}, ink);
  };
  if (brush.camera.zoom > 0.6F) shape(pin_radius + 1.2F, theme::seam);
  shape(pin_radius, color);
  if (!connected) shape(pin_radius - 1.6F, theme::field);
}

void paint_pins(const Brush& brush, const Box& box) {
  const Rect view = brush.view.grown(metrics::row);
  for (const Socket& socket : box.sockets) {
    if (!view.contains(socket.pin)) continue;
    if (socket.inlet.kind == Inlet::Kind::Append) {
      brush.disc(socket.pin, 3.5F, theme::border);
      continue;
    }
    const ImU32 color = socket.missing ? theme::error : color_of(socket.look.tint);
    paint_pin(brush, socket.pin, socket.look, socket.source.has_value(), color);
  }
  for (const Plug& plug : box.plugs) paint_pin(brush, plug.pin, plug.look, true, color_of(plug.look.tint));
}

void paint_rows(const Brush& brush, const Box& box, const Emphasis& emphasis) {
  if (!box.formula.empty()) {
    const bool hovered = emphasis.hovered_part && emphasis.hovered_part->min == box.formula_box.min;
    brush.fill(box.formula_box, hovered ? blend(theme::field, theme::raised, 0.4F) : theme::field, 4);
  }
  for (const Socket& socket : box.sockets) {
    if (socket.box.max.y < brush.view.min.y - metrics::row ||
        socket.box.min.y > brush.view.max.y + metrics::row)
      continue;
    const float above = socket.box.min.y - 6;
    if (socket.starts_group) {
      brush.block({{box.rect.min.x + metrics::margin, above}, {box.rect.max.x - metrics::margin, above + 1}},
                  theme::border);
    }
    paint_contents(brush, box, socket, emphasis);
  }
  for (const Plug& plug : box.plugs) brush.text(plug.label, {plug.label_box.min.x, plug.pin.y}, theme::text);
  for (const Caption& caption : box.captions) {
    const ImU32 color = caption.at.y < box.header.max.y
                            ? theme::faded(IM_COL32_WHITE, caption.dim ? 0.6F : 0.95F)
                            : (caption.dim ? theme::dim_text : theme::text);
    brush.text(caption.text, caption.at, color, caption.face);
  }
  for (const NumberBox& number : box.numbers) paint_code_number(brush, number, emphasis);
}

/// From afar a card has only its title, which is larger so that it can be read.
void paint_title(const Brush& brush, const Box& box) {
  const float room = box.rect.size().x - 12;
  const float point = theme::scale() / brush.pixels(card_text_size);
  const auto size_to_fit = [&](std::string_view text) {
    return room / (theme::measure(text, Face::Bold) + 1);
  };
  std::string_view title = box.title;
  if (box.kind == CardKind::Call && box.name.empty() && size_to_fit(title) < 8 * point) {
    title.remove_prefix(title.rfind('.') + 1);
  }
  const float size = std::clamp(size_to_fit(title), 7 * point, 10 * point);
  const float band = std::clamp(card_text_size * size + 6, metrics::header, box.rect.size().y);
  brush.large_text(title, box.rect.min + Spot{7, band / 2}, room, theme::faded(IM_COL32_WHITE, 0.92F), size);
}

/// The message stays about as wide as its card, clear of its neighbours, unless it is `in_full`.
void paint_problem(const Brush& brush, const Box& box, bool in_full) {
  const Problem& problem = box.problems[0];
  const ImU32 color = problem.error ? theme::error : theme::warning;
  const Spot badge{box.rect.max.x - 16, box.rect.min.y - 3};
  brush.disc(badge, 8.5F, theme::canvas);
  brush.disc(badge, 7, color);
  brush.centered_text("!", {badge, badge}, theme::seam, Face::Bold);
  if (!problem.error || problem.hole) return;
  const std::string_view line = std::string_view(problem.message).substr(0, problem.message.find('\n'));
  const std::string text =
      elide(line, box.rect.size().x + (in_full ? 600.0F : 40.0F), Face::Regular, theme::measure);
  const Spot corner{box.rect.min.x, box.rect.max.y + 4};
  const Spot size{theme::measure(text, Face::Regular) + 2 * metrics::inset, metrics::line};
  brush.fill({corner, corner + size}, blend(theme::canvas, color, 0.25F), 4);
  brush.text(text, corner + Spot{metrics::inset, size.y / 2}, blend(color, IM_COL32_WHITE, 0.55F));
}

/// Fades the card, and draws the way through it.
void paint_bypass(const Brush& brush, const Box& box) {
  brush.fill(box.rect, theme::faded(theme::canvas, 0.6F), radius);
  const auto through = std::ranges::find_if(box.sockets, &Socket::passes);
  if (through == box.sockets.end() || box.plugs.empty()) return;
  brush.stroke(wire_path(through->pin, box.plugs[0].pin), color_of(through->look.tint), 2);
}

std::optional<ImU32> rim_of(const Box& box, const Emphasis& emphasis) {
  if (emphasis.selected.contains(box.id)) return theme::selected;
  if (!box.problems.empty() && box.problems[0].error)
    return theme::faded(theme::error, box.problems[0].hole ? 0.5F : 1);
  if (emphasis.hovered == box.id) return theme::faded(IM_COL32_WHITE, 0.3F);
  return std::nullopt;
}

void paint_reroute(const Brush& brush, const Box& box, std::optional<ImU32> rim) {
  const ImU32 color = color_of(box.plugs[0].look.tint);
  const Spot through[] = {box.sockets[0].pin, box.plugs[0].pin};
  brush.stroke(through, color, 2);
  brush.disc(box.rect.center(), rim ? 8.5F : 7, rim.value_or(theme::seam));
  brush.disc(box.rect.center(), 6, color);
  const Socket& socket = box.sockets[0];
  if (brush.detail != Detail::Full || (socket.shows == Socket::Shows::Wire && socket.text.empty())) return;
  const Spot above = box.rect.center() - Spot{0, metrics::line};
  brush.centered_text(socket.shown, {above, above}, theme::dim_text);
}

void paint_body(const Brush& brush, const Box& box) {
  if (box.kind == CardKind::Frame) {
    const ImU32 plate = blend(theme::card, kind_color(box.kind), 0.35F);
    if (box.plugs.size() > 1) brush.fill(parameters_plate(box), plate, radius, ImDrawFlags_RoundCornersRight);
    if (!box.sockets.empty()) brush.fill(result_plate(box), plate, radius, ImDrawFlags_RoundCornersLeft);
    return;
  }
  if (brush.detail == Detail::Titles) {
    brush.fill(box.rect, blend(theme::card, header_color(box), 0.55F), radius);
    return;
  }
  brush.fill(box.rect.grown(3).moved({0, 2}), IM_COL32(0, 0, 0, 40), radius + 3);
  brush.fill(box.rect.grown(1), theme::seam, radius + 1);
  brush.fill(box.rect, theme::card, radius);
  const bool bare = box.header.max.y >= box.rect.max.y;
  brush.fill(box.header, header_color(box), radius,
             bare ? ImDrawFlags_RoundCornersAll : ImDrawFlags_RoundCornersTop);
}

}  // namespace

ImU32 header_color(const Box& box) { return box.bypassed ? theme::raised : kind_color(box.kind); }

void paint_frame_ground(const Brush& brush, const Box& frame) {
  const ImU32 color = header_color(frame);
  brush.fill(frame.rect, theme::faded(color, 0.2F), radius);
  brush.fill(frame.header, theme::faded(color, 0.85F), radius, ImDrawFlags_RoundCornersTop);
  if (brush.detail != Detail::Blocks) brush.outline(frame.rect, color, radius);
}

void paint_box(const Brush& brush, const Box& box, const Emphasis& emphasis) {
  const std::optional<ImU32> rim = rim_of(box, emphasis);
  if (brush.detail == Detail::Blocks) {
    const ImU32 color = rim.value_or(blend(header_color(box), theme::dim_text, 0.1F)) | IM_COL32_A_MASK;
    return brush.block(box.kind == CardKind::Frame ? box.header : box.rect, color);
  }
  if (box.kind == CardKind::Reroute) return paint_reroute(brush, box, rim);
  paint_body(brush, box);
  if (brush.detail == Detail::Full) {
    paint_rows(brush, box, emphasis);
  } else {
    paint_title(brush, box);
  }
  if (box.bypassed) paint_bypass(brush, box);
  if (rim) brush.outline(box.rect, *rim, radius, *rim == theme::selected ? 2 : 1);
  if (brush.detail != Detail::Full) return;
  paint_pins(brush, box);
  if (!box.problems.empty()) paint_problem(brush, box, emphasis.selected.contains(box.id));
}

}  // namespace toco::editor
