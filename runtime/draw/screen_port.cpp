#include "runtime/draw/screen_port.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <string_view>

#include "vm/error.h"

namespace toco {
namespace {

using Shape = Picture::Shape;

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

bool finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

void add_image(const Array& grid, Picture& picture) {
  const auto count = static_cast<std::size_t>(grid.length);
  if (picture.pixels.size() + count > max_texel_words) {
    throw Error(
        fmt::format("the images in `screen` have more than {} cells together; draw fewer or smaller ones",
                    max_texel_words));
  }
  picture.images.push_back({{grid.extent[0], grid.extent[1]}, picture.pixels.size()});
  const auto* cells = reinterpret_cast<const Rgba*>(grid.column(0));
  picture.pixels.insert(picture.pixels.end(), cells, cells + count);
}

}  // namespace

ScreenPort::ScreenPort(const Type& type) {
  // This is the type of a bare `[]`, so `read` refuses it only if it has items.
  if (to_string(type) == "[i32]") return;
  if (type.kind != TypeKind::Array || type.rank != 1 || type.item->kind != TypeKind::Record) {
    const bool lone_command = type.kind == TypeKind::Record && type.find("shape") != nullptr;
    refuse(lone_command ? "it is one command, with no `[ ]` around it" : "it is " + to_string(type));
  }
  const Type& command = *type.item;
  const Field* shape = command.find("shape");
  if (shape == nullptr || shape->type->kind != TypeKind::Enum) refuse("it is " + to_string(type));

  constexpr std::string_view vec2 = "{x: f32, y: f32}";
  columns_.shape = shape->first_leaf;
  columns_.at = field_of(command, "at", vec2).first_leaf;
  columns_.size = field_of(command, "size", vec2).first_leaf;
  columns_.color = field_of(command, "color", "u32").first_leaf;
  columns_.radius = field_of(command, "radius", "f32").first_leaf;
  columns_.stroke = field_of(command, "stroke", "f32").first_leaf;

  const std::map<std::string_view, std::optional<Shape>> known = {
      {"rect", Shape::Rect},   {"line", Shape::Line},    {"text", Shape::Text},
      {"image", Shape::Image}, {"canvas", std::nullopt},
  };
  for (const Field& option : shape->type->fields) {
    const auto found = known.find(option.name);
    if (found == known.end()) {
      throw Error(
          fmt::format("`screen` has the shape `{}`, which this release cannot draw; the program's std.draw "
                      "needs a newer Toco",
                      option.name));
    }
    shapes_.push_back(found->second);
    if (found->second == Shape::Image) {
      columns_.pixels = shape->first_leaf + field_of(*shape->type, "image", "[u32, 2]").first_leaf;
    } else if (found->second == Shape::Text) {
      if (option.type == nullptr || option.type->kind != TypeKind::Record)
        refuse("its `text` holds no record");
      const std::size_t payload = shape->first_leaf + option.first_leaf;
      columns_.content = payload + field_of(*option.type, "content", "text").first_leaf;
      columns_.anchor = payload + field_of(*option.type, "anchor", vec2).first_leaf;
      columns_.bold = payload + field_of(*option.type, "bold", "bool").first_leaf;
    }
  }
}

void ScreenPort::read(const Array* commands, Picture& picture) const {
  const auto count = static_cast<std::size_t>(length_of(commands));
  if (count > 0 && shapes_.empty()) refuse("it is [i32]");
  if (count > max_quads) {
    throw Error(fmt::format("`screen` has {} commands, and the limit is {}", count, max_quads));
  }
  const Picture blank;
  picture.canvas = blank.canvas;
  picture.background = blank.background;
  picture.commands.clear();
  picture.texts.clear();
  picture.images.clear();
  picture.pixels.clear();

  bool has_canvas = false;
  for (std::size_t i = 0; i < count; ++i) {
    const auto word = [&](std::size_t column) { return commands->get(column, i); };
    const auto number = [&](std::size_t column) {
      return static_cast<double>(from_word<float>(word(column)));
    };
    const auto vector = [&](std::size_t column) { return Vec2{number(column), number(column + 1)}; };

    Picture::Command command{.at = vector(columns_.at),
                             .size = vector(columns_.size),
                             .color = from_word<Rgba>(word(columns_.color)),
                             .radius = number(columns_.radius),
                             .stroke = number(columns_.stroke),
                             .item = i};
    if (!finite(command.at) || !finite(command.size) || !finite({command.radius, command.stroke})) continue;

    const std::optional<Shape> shape = shapes_.at(word(columns_.shape));
    if (!shape) {
      if (has_canvas || command.size.x <= 0 || command.size.y <= 0) continue;
      has_canvas = true;
      picture.canvas = command.size;
      picture.background = command.color;
      continue;
    }
    command.shape = *shape;
    if (shape == Shape::Text) {
      if (!finite(vector(columns_.anchor))) continue;
      command.index = picture.texts.size();
      picture.texts.push_back({std::string(as_text(as_array(word(columns_.content)))),
                               vector(columns_.anchor), word(columns_.bold) != 0});
    } else if (shape == Shape::Image) {
      const Array* grid = as_array(word(columns_.pixels));
      if (length_of(grid) == 0) continue;
      command.index = picture.images.size();
      add_image(*grid, picture);
    }
    picture.commands.push_back(command);
  }
}

}  // namespace toco
