#include "runtime/draw/screen_port.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "runtime/draw/screen_reading.h"
#include "vm/error.h"
#include "vm/shader.h"

namespace toco {
namespace {

constexpr std::string_view vec2 = "{x: f32, y: f32}";

[[noreturn]] void refuse(std::string_view why) {
  throw Error(fmt::format(
      "`screen` must be an array of commands from std.draw, but {}. Add `use std.draw` and write, for "
      "example, "
      "`out screen = [draw.circle(vec2(100, 100), 50, draw.WHITE)]`, or give this output another name",
      why));
}

/// The field of that name, which must have the type that the language writes as `type`.
const Field& field_of(const Type& parent, std::string_view name, std::string_view type) {
  const Field* field = parent.find(name);
  if (field == nullptr || field->type == nullptr || to_string(*field->type) != type) {
    refuse(fmt::format("{} has no `{}: {}`", to_string(parent), name, type));
  }
  return *field;
}

/// The record that a case holds.
const Type& payload_of(const Field& option) {
  if (option.type == nullptr || option.type->kind != TypeKind::Record)
    refuse(fmt::format("its `{}` holds no record", option.name));
  return *option.type;
}

}  // namespace

ScreenPort::ScreenPort(const Type& type, Shaders shaders, Assets assets)
    : shaders_(std::move(shaders)), assets_(std::move(assets)) {
  // This is the type of a bare `[]`, so `read` refuses it only if it has items.
  if (to_string(type) == "[i32]") return;
  if (type.kind != TypeKind::Array || type.rank != 1 || type.item->kind != TypeKind::Record) {
    const bool lone_command = type.kind == TypeKind::Record && type.find("shape") != nullptr;
    refuse(lone_command ? "it is one command, with no `[ ]` around it" : "it is " + to_string(type));
  }
  const Type& command = *type.item;
  const Field* shape = command.find("shape");
  if (shape == nullptr || shape->type->kind != TypeKind::Enum) refuse("it is " + to_string(type));

  columns_.shape = shape->first_leaf;
  columns_.at = field_of(command, "at", vec2).first_leaf;
  columns_.size = field_of(command, "size", vec2).first_leaf;
  columns_.color = field_of(command, "color", "u32").first_leaf;
  columns_.radius = field_of(command, "radius", "f32").first_leaf;
  columns_.stroke = field_of(command, "stroke", "f32").first_leaf;

  for (const Field& option : shape->type->fields) {
    shapes_.push_back(case_of(option, false));
    find_payload(*shape, option, shapes_.back());
  }
}

ScreenPort::Case ScreenPort::case_of(const Field& option, bool boxed) {
  // clang-format off
  constexpr std::array<std::string_view, 24> names{
      "rect", "line", "canvas", "text", "image", "points", "shader", "boxed", "transform", "clip", "tint", "layer",
      "merge", "close", "sprite", "patch", "stamps", "tiles", "figure", "wash", "scene", "blend", "paint", "into"};
  // clang-format on
  const auto* found = std::ranges::find(names, option.name);
  const auto kind = static_cast<Case>(found - names.begin());
  if (found == names.end() || (kind > Case::Close) != boxed) {
    throw Error(
        fmt::format("`screen` has the shape `{}`, which this release cannot draw; the program's std.draw "
                    "needs a newer Toco",
                    option.name));
  }
  return kind;
}

void ScreenPort::find_payload(const Field& shape, const Field& option, Case kind) {
  const auto column = [&](std::string_view name, std::string_view type) {
    return shape.first_leaf + option.first_leaf + field_of(payload_of(option), name, type).first_leaf;
  };
  if (kind == Case::Image) {
    columns_.pixels = shape.first_leaf + field_of(*shape.type, "image", "[u32, 2]").first_leaf;
  } else if (kind == Case::Text) {
    columns_.content = column("content", "text");
    columns_.anchor = column("anchor", vec2);
    columns_.bold = column("bold", "bool");
    if (const Field* style = option.type->find("style")) {
      style_type_ = style->type;
      columns_.style = shape.first_leaf + option.first_leaf + style->first_leaf;
    }
  } else if (kind == Case::Boxed) {
    columns_.boxed = shape.first_leaf + option.first_leaf;
    find_boxes(option.type);
  } else if (kind == Case::Points) {
    columns_.points = column("all", fmt::format("[{{at: {}, color: u32, radius: f32}}]", vec2));
    columns_.glow = column("glow", "bool");
  } else if (kind == Case::Shader) {
    columns_.handle = column("handle", Shader::type_name) + 1;
    columns_.whole = column("whole", "bool");
    // A program may give that name to an enum of its own.
    const std::vector<Field>& cases = option.type->find("handle")->type->fields;
    if (cases.size() != 1 || cases[0].type == nullptr || to_string(*cases[0].type) != "[[u32]]")
      refuse("its `shader` holds no handle");
  }
}

/// Shaders read the columns of stamps and tiles by position, so those must have exactly these types.
void ScreenPort::find_boxes(const Type* boxes) {
  if (boxes == nullptr || boxes->kind != TypeKind::Array || boxes->item->kind != TypeKind::Enum)
    refuse("its `boxed` holds no array of an enum");
  boxed_type_ = boxes;
  for (const Field& option : boxes->item->fields) {
    const Case kind = boxes_.emplace_back(case_of(option, true));
    if (kind == Case::Stamps) {
      field_of(payload_of(option), "all",
               fmt::format("[{{angle: f32, at: {0}, color: u32, frame: i32, scale: {0}}}]", vec2));
    } else if (kind == Case::Tiles) {
      field_of(payload_of(option), "cells", "[i32, 2]");
    } else if (kind == Case::Scene) {
      if (option.type == nullptr) refuse("its `scene` holds nothing");
      scenes_.emplace(*option.type, shaders_, assets_);
    }
  }
}

void ScreenPort::read(const Array* commands, Picture& picture, const Lender& lend) const {
  const auto count = static_cast<std::size_t>(length_of(commands));
  if (count > 0 && shapes_.empty()) refuse("it is [i32]");
  if (count > max_quads) {
    throw Error(fmt::format("`screen` has {} commands, and the limit is {}", count, max_quads));
  }
  picture.commands.clear();
  picture.texts.clear();
  picture.pixels.clear();
  picture = {.commands = std::move(picture.commands),
             .texts = std::move(picture.texts),
             .pixels = std::move(picture.pixels),
             .assets = assets_};
  Reading(*this, commands, picture, lend).read_all();
}

}  // namespace toco
