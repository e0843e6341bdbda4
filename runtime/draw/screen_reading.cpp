#include "runtime/draw/screen_reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/draw/payloads.h"
#include "vm/error.h"
#include "vm/residence.h"
#include "vm/shader.h"

namespace toco {
namespace {

using Shape = Picture::Shape;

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
        fmt::format("the points, sprites, tiles and shaders in `screen` hold more than {} numbers together, "
                    "with four for a point and seven for a sprite; draw fewer or smaller ones",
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

/// A command holds its frame as an f32.
std::int32_t frame_of(double number) { return static_cast<std::int32_t>(std::clamp(number, -1.0, 1e9)); }

}  // namespace

void ScreenPort::Reading::read_all() {
  const Columns& columns = port_.columns_;
  for (item_ = 0; std::cmp_less(item_, length_of(commands_)); ++item_) {
    Picture::Command command{.at = vector(columns.at),
                             .size = vector(columns.size),
                             .color = from_word<Rgba>(word(columns.color)),
                             .radius = number(columns.radius),
                             .stroke = number(columns.stroke),
                             .item = item_,
                             .group = brackets_.group()};
    Case kind = port_.shapes_.at(word(columns.shape));
    ValueView payload;
    if (kind == Case::Boxed) {
      const ValueView box = ValueView(port_.boxed_type_, commands_, item_, columns.boxed).first();
      if (!box.exists()) continue;
      kind = port_.boxes_.at(array(columns.boxed)->get(0, 0));
      payload = box[box.option()];
    }
    const bool sound = finite(command.at) && finite(command.size) && finite({command.radius, command.stroke});
    if (kind == Case::Close) {
      brackets_.close();
    } else if (kind >= Case::Blend || (kind >= Case::Transform && kind < Case::Close)) {
      sound ? open(kind, command, payload) : brackets_.hide();
    } else if (sound && !brackets_.hidden() &&
               (kind < Case::Boxed ? complete(kind, command) : complete(kind, command, payload))) {
      picture_.commands.push_back(command);
    }
  }
  for (const std::size_t fill : fills_) picture_.commands[fill].size = picture_.canvas;
}

void ScreenPort::Reading::open(Case kind, const Picture::Command& command, const ValueView& payload) {
  switch (kind) {
    case Case::Transform: return brackets_.transform(Affine::of(command.at, command.size, command.radius));
    case Case::Clip: return brackets_.clip(command);
    case Case::Tint: return brackets_.tint(command.color);
    case Case::Layer: return brackets_.layer(command.radius);
    case Case::Merge: return brackets_.merge(command);
    case Case::Blend:
      return brackets_.blend(
          payload.option<Blend>({"normal", "add", "multiply", "screen", "subtract", "erase", "mask"}));
    case Case::Paint: return paint(payload);
    default: break;
  }
  const PixelSize size{whole_texels(command.size.x), whole_texels(command.size.y)};
  if (payload.text().empty()) return brackets_.hide();
  brackets_.into(
      {std::string(payload.text()), {std::max(size.width, 1), std::max(size.height, 1)}, command.color});
}

void ScreenPort::Reading::paint(const ValueView& gradient) {
  Picture::Gradient read = read_gradient(gradient.first());
  read.stops.empty() ? brackets_.hide() : brackets_.paint(std::move(read));
}

/// The command, which is added next, gets the size of the canvas or of its texture.
void ScreenPort::Reading::cover_all(Picture::Command& command) {
  command.size = brackets_.extent();
  if (command.size == Vec2()) fills_.push_back(picture_.commands.size());
}

bool ScreenPort::Reading::complete(Case kind, Picture::Command& command) {
  const Columns& columns = port_.columns_;
  switch (kind) {
    case Case::Canvas: set_canvas(command); return false;
    case Case::Line: command.shape = Shape::Line; return true;
    case Case::Text: return add_text(command);
    case Case::Image:
      if (length_of(array(columns.pixels)) == 0) return false;
      refer(command, Shape::Image, picture_.images);
      add_image(*array(columns.pixels), picture_, lend_);
      return true;
    case Case::Points:
      refer(command, Shape::Points, picture_.points);
      picture_.points.push_back({add_block(array(columns.points), picture_, lend_), word(columns.glow) != 0});
      return true;
    case Case::Shader:
      refer(command, Shape::Shader, picture_.shadings);
      if (!add_shading(array(columns.handle))) return false;
      if (word(columns.whole) != 0) cover_all(command);
      return true;
    default: return true;
  }
}

bool ScreenPort::Reading::complete(Case kind, Picture::Command& command, const ValueView& payload) {
  switch (kind) {
    case Case::Sprite:
    case Case::Patch:
      command.shape = kind == Case::Sprite ? Shape::Sprite : Shape::Patch;
      command.index = sheet_of(payload["sheet"]);
      command.angle = std::exchange(command.radius, payload["border"].number());
      command.frame = frame_of(std::exchange(command.stroke, payload["scale"].number()));
      return finite({command.radius, command.stroke});
    case Case::Stamps: return add_batch(command, Shape::Stamps, payload["sheet"], payload["all"].array());
    case Case::Tiles: return add_batch(command, Shape::Tiles, payload["sheet"], payload["cells"].array());
    case Case::Figure:
      refer(command, Shape::Figure, picture_.figures);
      picture_.figures.push_back(read_figure(payload.first()));
      return command.stroke > 0 || !payload.first()["stroked"].truth();
    case Case::Wash: {
      paint(payload);
      command.group = brackets_.group();
      const bool shows = !brackets_.hidden();
      brackets_.close();
      return shows;
    }
    default:
      refer(command, Shape::Scene, picture_.scenes);
      picture_.scenes.push_back(port_.scenes_->read(payload.array()));
      if (command.size == Vec2()) cover_all(command);
      return true;
  }
}

void ScreenPort::Reading::set_canvas(const Picture::Command& command) {
  if (has_canvas_ || command.size.x <= 0 || command.size.y <= 0) return;
  has_canvas_ = true;
  picture_.canvas = command.size;
  picture_.background = command.color;
  if (command.radius > 0) picture_.scaling = command.radius > 1 ? Scaling::Pixels : Scaling::Whole;
}

bool ScreenPort::Reading::add_text(Picture::Command& command) {
  const Columns& columns = port_.columns_;
  to_host(array(columns.content));
  Picture::Text text{std::string(as_text(array(columns.content))), vector(columns.anchor),
                     word(columns.bold) != 0};
  const ValueView style = ValueView(port_.style_type_, commands_, item_, columns.style).first();
  if (!finite(text.anchor) || !read_style(style, port_.assets_, text)) return false;
  refer(command, Shape::Text, picture_.texts);
  picture_.texts.push_back(std::move(text));
  return true;
}

bool ScreenPort::Reading::add_batch(Picture::Command& command, Shape shape, const ValueView& sheet,
                                    const Array* items) {
  if (length_of(items) == 0) return false;
  refer(command, shape, picture_.batches);
  picture_.batches.push_back(
      {sheet_of(sheet), add_block(items, picture_, lend_), {items->extent[0], items->extent[1]}});
  return true;
}

std::size_t ScreenPort::Reading::sheet_of(const ValueView& box) {
  const auto [entry, is_new] = sheets_.try_emplace(box.array(), picture_.sheets.size());
  if (is_new) picture_.sheets.push_back(read_sheet(box.first(), port_.assets_));
  return entry->second;
}

/// False if the handle is zero, or not one of this program's.
bool ScreenPort::Reading::add_shading(const Array* handle) {
  constexpr std::size_t id_words = 2;
  const Array* numbers = length_of(handle) > 0 ? handle->items<Array*>(0)[0] : nullptr;
  if (std::cmp_less(length_of(numbers), id_words)) return false;
  to_host(numbers);
  const std::span<const std::uint32_t> words = numbers->items<std::uint32_t>(0);
  const auto shader = std::ranges::find_if(port_.shaders_, [&](const auto& known) {
    const Shader::Signature& signature = known->signature();
    return signature.stage == Shader::Stage::Pixel &&
           signature.id == (std::uint64_t{words[1]} << 32U | words[0]) &&
           words.size() == id_words + 2 * signature.values &&
           std::cmp_equal(handle->length, 1 + signature.arrays);
  });
  if (shader == port_.shaders_.end()) return false;
  Picture::Shading shading{*shader, {words.begin() + id_words, words.end()}};
  for (const Array* array : handle->items<Array*>(0).subspan(1))
    shading.arrays.push_back(add_block(array, picture_, lend_));
  picture_.shadings.push_back(std::move(shading));
  return true;
}

}  // namespace toco
