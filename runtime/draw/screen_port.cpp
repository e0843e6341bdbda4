#include "runtime/draw/screen_port.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "vm/error.h"
#include "vm/residence.h"
#include "vm/shader.h"

namespace toco {
namespace {

using Shape = Picture::Shape;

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

bool finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

/// The array's columns have 32 bits each.
Block add_block(const Array* array, Picture& picture, const ScreenPort::Lender& lend) {
  const auto length = static_cast<std::size_t>(length_of(array));
  if (length == 0) return {};
  const std::size_t columns = array->layout->columns.size();
  if (auto lease = lend ? lend(*array) : nullptr)
    return {
        .lease = std::move(lease), .length = length, .spacing = static_cast<std::size_t>(array->capacity)};
  const Block block{nullptr, align_block(picture.pixels.size()), length * columns, length, length};
  if (block.first + block.words > max_texel_words) {
    throw Error(
        fmt::format("the points, images and shaders in `screen` hold more than {} numbers together, "
                    "with four for a point; draw fewer or smaller ones",
                    max_texel_words));
  }
  picture.pixels.resize(block.first);
  for (std::size_t column = 0; column < columns; ++column) {
    const std::span<const std::uint32_t> words = array->items<std::uint32_t>(column);
    picture.pixels.insert(picture.pixels.end(), words.begin(), words.end());
  }
  return block;
}

void add_image(const Array& grid, Picture& picture, const ScreenPort::Lender& lend) {
  if (auto lease = lend ? lend(grid) : nullptr)
    return picture.images.push_back({{grid.extent[0], grid.extent[1]}, 0, std::move(lease)});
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

ScreenPort::ScreenPort(const Type& type, Shaders shaders) : shaders_(std::move(shaders)) {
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

  const std::map<std::string_view, std::optional<Shape>> known = {
      {"rect", Shape::Rect},    {"line", Shape::Line},     {"text", Shape::Text},     {"image", Shape::Image},
      {"canvas", std::nullopt}, {"points", Shape::Points}, {"shader", Shape::Shader},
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
    if (const std::optional<Shape> kind = found->second) find_payload(*shape, option, *kind);
  }
}

void ScreenPort::find_payload(const Field& shape, const Field& option, Shape kind) {
  const auto column = [&](std::string_view name, std::string_view type) {
    if (option.type == nullptr || option.type->kind != TypeKind::Record)
      refuse(fmt::format("its `{}` holds no record", option.name));
    return shape.first_leaf + option.first_leaf + field_of(*option.type, name, type).first_leaf;
  };
  if (kind == Shape::Image) {
    columns_.pixels = shape.first_leaf + field_of(*shape.type, "image", "[u32, 2]").first_leaf;
  } else if (kind == Shape::Text) {
    columns_.content = column("content", "text");
    columns_.anchor = column("anchor", vec2);
    columns_.bold = column("bold", "bool");
  } else if (kind == Shape::Points) {
    columns_.points = column("all", fmt::format("[{{at: {}, color: u32, radius: f32}}]", vec2));
    columns_.glow = column("glow", "bool");
  } else if (kind == Shape::Shader) {
    columns_.handle = column("handle", Shader::type_name) + 1;
    columns_.whole = column("whole", "bool");
    // A program may give that name to an enum of its own.
    const std::vector<Field>& cases = option.type->find("handle")->type->fields;
    if (cases.size() != 1 || cases[0].type == nullptr || to_string(*cases[0].type) != "[[u32]]")
      refuse("its `shader` holds no handle");
  }
}

/// False if the handle is zero, or not one of this program's.
bool ScreenPort::add_shading(const Array* handle, Picture& picture, const Lender& lend) const {
  constexpr std::size_t id_words = 2;
  const Array* numbers = length_of(handle) > 0 ? handle->items<Array*>(0)[0] : nullptr;
  if (std::cmp_less(length_of(numbers), id_words)) return false;
  to_host(numbers);
  const std::span<const std::uint32_t> words = numbers->items<std::uint32_t>(0);
  const auto shader = std::ranges::find_if(shaders_, [&](const auto& known) {
    const Shader::Signature& signature = known->signature();
    return signature.id == (std::uint64_t{words[1]} << 32U | words[0]) &&
           words.size() == id_words + 2 * signature.values &&
           std::cmp_equal(handle->length, 1 + signature.arrays);
  });
  if (shader == shaders_.end()) return false;
  Picture::Shading shading{*shader, {words.begin() + id_words, words.end()}};
  for (const Array* array : handle->items<Array*>(0).subspan(1))
    shading.arrays.push_back(add_block(array, picture, lend));
  picture.shadings.push_back(std::move(shading));
  return true;
}

void ScreenPort::read(const Array* commands, Picture& picture, const Lender& lend) const {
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
  picture.points.clear();
  picture.shadings.clear();
  picture.pixels.clear();

  bool has_canvas = false;
  std::vector<std::size_t> fills;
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
      to_host(as_array(word(columns_.content)));
      picture.texts.push_back({std::string(as_text(as_array(word(columns_.content)))),
                               vector(columns_.anchor), word(columns_.bold) != 0});
    } else if (shape == Shape::Image) {
      const Array* grid = as_array(word(columns_.pixels));
      if (length_of(grid) == 0) continue;
      command.index = picture.images.size();
      add_image(*grid, picture, lend);
    } else if (shape == Shape::Points) {
      command.index = picture.points.size();
      picture.points.push_back(
          {add_block(as_array(word(columns_.points)), picture, lend), word(columns_.glow) != 0});
    } else if (shape == Shape::Shader) {
      command.index = picture.shadings.size();
      if (!add_shading(as_array(word(columns_.handle)), picture, lend)) continue;
      if (word(columns_.whole) != 0) fills.push_back(picture.commands.size());
    }
    picture.commands.push_back(command);
  }
  for (const std::size_t fill : fills) picture.commands[fill].size = picture.canvas;
}

}  // namespace toco
