#include "graph-editor/inspect_views/wire_values.h"

#include <algorithm>

#include "graph-editor/inspect/pictures.h"
#include "graph-editor/model/geometry.h"
#include "graph-editor/model/rect_index.h"
#include "graph-editor/ui/landmarks.h"

namespace toco::editor::inspect {
namespace {

using Status = Reading::Status;

constexpr std::chrono::duration<float> flash_time{0.6F};
constexpr float absent_glow = -0.62F;
constexpr float pin_gap = 7;
constexpr float widest_tag = 220;
/// What a number takes, and what the other values usually do.
constexpr float room_of_number = 50;
constexpr float room_of_others = 130;
/// The mark of a problem sits on a card's upper right corner.
constexpr float room_of_badge = 28;
constexpr ImU32 quiet = IM_COL32(0x68, 0x70, 0x80, 0xff);

/// Its value is written on it already.
bool shows_its_value(const Box& box) {
  if (box.kind == CardKind::Reroute) return true;
  return box.kind == CardKind::Value && !box.sockets.empty() && !box.sockets[0].source &&
         box.sockets[0].shows != Socket::Shows::Expression;
}

std::string name_of(const Box& box, const Plug* plug) {
  const std::string& card = box.name.empty() ? box.operation : box.name;
  const bool result = plug == nullptr || (plug == box.plugs.data() && box.kind != CardKind::Parameters);
  return result ? "value/" + card : "value/" + card + "/" + plug->label;
}

/// Finds places for tags that cover no card and no other tag.
class Places {
 public:
  explicit Places(const std::vector<const Box*>& boxes) {
    for (const Box* box : boxes) {
      if (box->kind != CardKind::Frame) {
        taken_.add(box->rect, 0);
        continue;
      }
      for (const Rect& part : {box->header, parameters_plate(*box), result_plate(*box)}) taken_.add(part, 0);
    }
  }

  /// The place depends on the type and not on the text, so that it stays while the value changes.
  std::optional<Rect> find(const Box& box, const Plug* plug, bool number, Tag& tag) {
    const Spot start = plug != nullptr ? plug->pin + Spot{pin_gap, -tag_height / 2} : Spot{};
    const float beside = plug != nullptr ? room_from(start) : 0;
    const bool heads_card = plug == nullptr || (plug == box.plugs.data() && box.kind != CardKind::Parameters);
    const Rect roof = above(box, box.rect.min.x, box.rect.size().x);
    Rect place;
    if (heads_card && beside < (number ? room_of_number : room_of_others) && taken_.within(roof).empty()) {
      const float right = roof.max.x - (box.problems.empty() ? 0 : room_of_badge);
      const float spare =
          std::clamp(room_from(roof.min) - roof.size().x, 0.0F, box.problems.empty() ? 48.0F : 0);
      tag.fit(right - roof.min.x + spare);
      place = above(box, std::max(roof.min.x, right - tag.width()), tag.width());
    } else if (const Rect left{{box.rect.min.x - widest_tag, start.y},
                               {box.rect.min.x - 4, start.y + tag_height}};
               box.kind == CardKind::Parameters && taken_.within(left).empty()) {
      tag.fit(left.size().x);
      place = {{left.max.x - tag.width(), left.min.y}, left.max};
    } else if (beside >= 22) {
      tag.fit(beside);
      place = {start, start + Spot{tag.width(), tag_height}};
    } else {
      return std::nullopt;
    }
    taken_.add(place, 0);
    return place;
  }

 private:
  [[nodiscard]] float room_from(Spot corner) const {
    float room = widest_tag;
    for (const RectIndex::Item& item : taken_.within({corner, corner + Spot{widest_tag + 6, tag_height}}))
      room = std::min(room, item.rect.min.x - corner.x - 6);
    return room;
  }

  RectIndex taken_;
};

}  // namespace

const WireValues::Wire& WireValues::add(const Box& box, const Plug* plug, Probe probe, Readings& shown) {
  Wire& wire = wires_.emplace_back(Wire{&box, plug, std::move(probe)});
  wire.answer = inspection_->value(wire.probe);
  const std::pair key(wire.probe.node, wire.probe.out);
  if (!wire.answer.reading && wire.answer.failure.empty()) wire.answer.reading = last_shown_[key];
  shown[key] = wire.answer.reading;

  const WireLook look = plug != nullptr ? plug->look : box.sockets.front().look;
  if ((!look.dashed && look.tint != Tint::Bool) || box.constant) return wire;
  inspection_->wishes.flashes.insert(wire.probe);
  const auto& flashes = *inspection_->findings.flashes;
  if (const auto found = flashes.find(wire.probe); found != flashes.end()) {
    wire.glow = std::max(0.0F, 1 - (std::chrono::steady_clock::now() - found->second.when) / flash_time);
    // A paused game shows only what its tick has.
    const bool paused = inspection_->workspace.status().mode == Transport::Mode::Paused;
    if (paused && !(wire.answer.reading && is_on(*wire.answer.reading))) wire.glow = 0;
    if (wire.glow > 0 && !paused) wire.flash = &found->second;
  }
  return wire;
}

void WireValues::emphasise(const Camera& camera, Emphasis& emphasis) {
  const Scene& scene = inspection_->workspace.scene();
  boxes_ = legible_boxes(scene, camera);
  wires_.clear();
  Readings shown;
  std::map<const Plug*, float> glows;
  const auto add_plug = [&](const Box& box, const Plug& plug) {
    if (plug.look.tint == Tint::Function || box.kind == CardKind::Function || glows.contains(&plug)) return;
    const Wire& wire = add(box, &plug, inspection_->probe_of(box, plug), shown);
    const bool absent = wire.answer.reading && wire.answer.reading->status == Status::Absent;
    glows[&plug] = wire.glow > 0 ? wire.glow * 0.85F : absent ? absent_glow : 0;
  };
  for (const Box* box : boxes_) {
    for (const Plug& plug : box->plugs) add_plug(*box, plug);
    if (box->kind == CardKind::Output) add(*box, nullptr, *inspection_->probe_of(*box), shown);
  }
  for (const Box* box : boxes_) {
    for (const std::size_t index : box->links) {
      const Link& link = scene.links[index];
      const Plug& plug = scene.boxes[link.from_box].plugs[link.plug];
      if (plug.look.dashed) add_plug(scene.boxes[link.from_box], plug);
      if (const auto glow = glows.find(&plug); glow != glows.end() && glow->second != 0)
        emphasis.link_glow[index] = glow->second;
    }
  }
  last_shown_ = std::move(shown);
}

std::optional<Tag> WireValues::tag_of(const Wire& wire) {
  const Reading* reading = wire.answer.reading.get();
  if (!wire.answer.failure.empty()) return Tag{"?", theme::warning};
  if (reading == nullptr || reading->status == Status::None || reading->type == nullptr) return std::nullopt;
  const Type& type = *reading->type;
  const ImU32 tint = color_of(tint_of(type));
  if (wire.flash != nullptr && !is_on(*reading)) return Tag{wire.flash->text, tint, wire.glow};
  if (reading->status == Status::Absent) return Tag{"absent", quiet};
  Tag tag{short_text(type, reading->leaves.data()), tint, wire.glow};
  if (const std::optional<Rgba> color = color_in(type, reading->leaves.data())) {
    tag.swatch = from_rgba(*color);
    tag.text = color_code(*color);
  }
  if (tag.text == "nan") tag.color = theme::error;
  if (!is_on(*reading) || !wire.answer.current) tag.color = blend(tag.color, quiet, 0.6F);
  return tag;
}

std::optional<Probe> WireValues::paint(const Brush& brush) {
  std::optional<Probe> hovered;
  Places places(boxes_);
  for (const Wire& wire : wires_) {
    std::optional<Tag> tag = shows_its_value(*wire.box) ? std::nullopt : tag_of(wire);
    if (!tag || !wire.box->rect.grown(widest_tag).overlaps(brush.view)) continue;
    const Reading* reading = wire.answer.reading.get();
    const auto place =
        places.find(*wire.box, wire.plug, reading == nullptr || reading->type->is_scalar(), *tag);
    if (!place) continue;
    tag->paint(brush, *place);
    if (is_pointed_at(brush.camera, *place)) hovered = wire.probe;
    if (!wants_landmarks()) continue;
    const std::string name = name_of(*wire.box, wire.plug);
    mark(brush.camera, name, *place,
         reading == nullptr    ? wire.answer.failure
         : wire.answer.current ? full_text(*reading)
                               : "");
    if (wire.flash != nullptr) mark(brush.camera, "flash/" + name, *place, wire.flash->text);
  }
  wires_.clear();
  boxes_.clear();
  return hovered;
}

void paint_marks(Inspection& inspection, const Brush& brush) {
  const Scene& scene = inspection.workspace.scene();
  const auto box_of = [&](NodeRef node) {
    return node.module == scene.canvas.module ? scene.find(node.id) : nullptr;
  };
  for (const Probe& wire : inspection.pins.breakpoints) {
    const Box* box = box_of(wire.node);
    if (box == nullptr) continue;
    brush.disc(box->rect.min + Spot{1, 1}, 7.5F, theme::canvas);
    brush.disc(box->rect.min + Spot{1, 1}, 5.5F, theme::error);
  }
  const Verdict* verdict = inspection.topic == Inspection::Topic::Absence ? inspection.verdict() : nullptr;
  if (verdict == nullptr) return;
  for (const ClosedGate& gate : verdict->gates) {
    // A gate inside a function shows on the call that leads to it.
    const Box* box = box_of(gate.site.node);
    for (auto call = gate.site.path.rbegin(); box == nullptr && call != gate.site.path.rend(); ++call)
      box = box_of(*call);
    if (box == nullptr) continue;
    brush.outline(box->rect.grown(3), theme::error, 9, 2);
    mark(brush.camera, "gate/" + (box->name.empty() ? box->operation : box->name), box->rect, "");
  }
}

}  // namespace toco::editor::inspect
