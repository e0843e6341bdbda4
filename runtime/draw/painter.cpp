#include "runtime/draw/painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "runtime/draw/own_draws.h"
#include "vm/error.h"

namespace toco {
namespace {

using Command = Picture::Command;
using Shape = Picture::Shape;

constexpr std::size_t loading = 0;
constexpr std::size_t faulty = 1;
constexpr Rgba white = 0xffffffff;
constexpr int max_depth = 64;

PixelSize size_of(const Box& pixels) {
  return {static_cast<int>(pixels.size().x), static_cast<int>(pixels.size().y)};
}

}  // namespace

void find_order(const Picture& picture, DrawingOrder& order) {
  order.resize(std::max(order.size(), picture.surfaces.size() + 1));
  for (auto& commands : order) commands.clear();
  for (const Command& command : picture.commands) {
    if ((command.color & 0xffU) != 0) order[picture.groups[command.group].surface].push_back(&command);
  }
  if (std::ranges::all_of(picture.groups, [](const Picture::Group& group) { return group.layer == 0; }))
    return;
  for (auto& commands : order)
    std::ranges::stable_sort(commands, {},
                             [&](const Command* command) { return picture.groups[command->group].layer; });
}

const DrawList& Painter::paint(const Picture& picture, PixelSize size, const Picture& overlay) {
  list_.size = size;
  list_.patience = supplies_.patience();
  list_.passes.clear();
  list_.quads.clear();
  list_.words = picture.pixels;
  list_.textures = {placeholder(TextureSource::Kind::Loading), placeholder(TextureSource::Kind::Faulty)};
  supplies_.start_frame();
  typesetter_.start_list();

  Easel easel(list_, size, picture.background | 0xffU);
  start(picture);
  add_canvas(Viewport(picture, size), easel);
  start(overlay);
  add_surface(0, {{}, {{}, to_vec2(size)}}, easel);
  easel.finish();
  list_.textures.pop_back();
  return list_;
}

void Painter::start(const Picture& picture) {
  picture_ = &picture;
  find_order(picture, order_);
  frames_.assign(picture.sheets.size(), std::nullopt);
  gradients_.assign(picture.gradients.size(), std::nullopt);
  images_.clear();
  named_.clear();
  depth_ = 0;
}

void Painter::add_canvas(const Viewport& viewport, Easel& easel) {
  const Box area = Box::of(viewport.origin, to_vec2(viewport.size));
  if (picture_->scaling != Scaling::Pixels || viewport.scale <= 1)
    return add_surface(0, {Affine::of(viewport.origin, {viewport.scale, viewport.scale}), area}, easel);

  const Vec2 size{std::ceil(picture_->canvas.x), std::ceil(picture_->canvas.y)};
  Easel small(list_, size_of({{}, size}), picture_->background | 0xffU);
  add_surface(0, {{}, {{}, size}}, small);
  easel.manner = {.clip = area};
  add_texture(small.finish(), Box::of(viewport.origin, size * viewport.scale), white, false, easel);
}

void Painter::add_surface(std::uint32_t surface, const Place& place, Easel& easel) {
  if (++depth_ > max_depth)
    throw Error(fmt::format("the textures and merged groups of `screen` nest more than {} deep", max_depth));
  const Picture::Group* group = nullptr;
  std::optional<Placement> placement;
  for (const Command* original : order_[surface]) {
    if (const Picture::Group* own = &picture_->groups[original->group]; own != group) {
      group = own;
      easel.manner = {.blend = group->blend};
      if (!group->clip.empty())
        easel.manner.clip = snapped(place.to_pixels(group->clip)).within(place.visible);
      if (group->gradient != 0) easel.manner.gradient = gradient_of(group->gradient, place, easel);
      placement.emplace(place.to_pixels * group->transform, easel.clip());
    }
    if (easel.clip().empty()) continue;
    Command command = *original;
    command.color = tinted(command.color, group->tint);
    add(command, *placement, place, easel);
  }
  --depth_;
}

void Painter::add(const Command& command, const Placement& placement, const Place& place, Easel& easel) {
  const Picture& picture = *picture_;
  const std::size_t index = command.index;
  switch (command.shape) {
    case Shape::Rect:
    case Shape::Line: return add_outline(command, placement, easel);
    case Shape::Text:
      return typesetter_.add(picture.texts[index], command, picture.groups[command.group].tint, placement,
                             supplies_, easel);
    case Shape::Image: return add_image(command, picture.images[index], placement, easel);
    case Shape::Points: return add_points(command, picture.points[index], placement, easel);
    case Shape::Shader: return add_shading(command, picture.shadings[index], placement, easel);
    case Shape::Scene: return add_scene(command, picture.scenes[index], placement, easel);
    case Shape::Surface: return add_merged(command, placement, place, easel);
    case Shape::Figure:
      return rasterizer_.add(picture.figures[index], command.stroke, command.color, placement.to_pixels(),
                             easel);
    case Shape::Sprite:
    case Shape::Patch:
      if (const Frames* frames = frames_of(index)) frames->add_sprite(command, placement, easel);
      return;
    case Shape::Stamps:
      if (const Frames* frames = frames_of(picture.batches[index].sheet))
        frames->add_stamps(command, picture.batches[index], placement, easel);
      return;
    case Shape::Tiles:
      if (const Frames* frames = frames_of(picture.batches[index].sheet))
        frames->add_tiles(command, picture.batches[index], placement, easel);
      return;
  }
}

/// A quad's corners are circular, so a round shape that is squashed or skewed becomes a figure.
void Painter::add_outline(const Command& command, const Placement& placement, Easel& easel) {
  const bool is_line = command.shape == Shape::Line;
  const Affine& to_pixels = placement.to_pixels();
  if ((command.radius <= 0 && command.stroke <= 0) || to_pixels.keeps_shape()) {
    const std::optional<Quad> quad =
        is_line ? placement.line(command.at, command.size, command.color, command.stroke)
                : placement.rect(command.at, command.size, command.color, command.radius, command.stroke);
    if (quad) easel.add(*quad);
  } else if (is_line) {
    rasterizer_.add({{{.to = command.at}, {.to = command.at + command.size}}}, command.stroke, command.color,
                    to_pixels, easel);
  } else {
    rasterizer_.add(rect_figure(Box::of(command.at, command.size), command.radius, command.stroke), 0,
                    command.color, to_pixels, easel);
  }
}

void Painter::add_merged(const Command& command, const Placement& placement, const Place& place,
                         Easel& easel) {
  const bool bounded = command.size != Vec2();
  Box area = easel.clip();
  if (bounded) area = snapped(placement.to_pixels()(Box::of(command.at, command.size)).grown(1)).within(area);
  if (area.empty()) return;

  const Affine shift = Affine::of(area.low * -1);
  Easel apart(list_, size_of(area), 0);
  add_surface(static_cast<std::uint32_t>(command.index + 1), {shift * place.to_pixels, shift(area)}, apart);
  if (bounded) {
    // Erases the frame between the rectangle and a far larger one.
    const Affine to_pixels = shift * placement.to_pixels();
    const Box inside = Box::of(command.at, command.size);
    Picture::Figure frame = rect_figure(inside, command.radius, 0);
    frame.even_odd = true;
    std::ranges::copy(
        rect_figure(to_pixels.inverse()(shift(area).grown(2)).with(inside.low).with(inside.high), 0, 0).steps,
        std::back_inserter(frame.steps));
    apart.manner = {.clip = shift(area), .blend = Blend::Erase};
    rasterizer_.add(frame, 0, white, to_pixels, apart);
  }
  add_texture(apart.finish(), area, command.color, false, easel);
}

std::uint32_t Painter::gradient_of(std::uint32_t gradient, const Place& place, Easel& easel) {
  std::optional<std::uint32_t>& known = gradients_[gradient - 1];
  if (known) return *known;
  const Picture::Gradient& source = picture_->gradients[gradient - 1];
  const Affine to_pixels = place.to_pixels * source.transform;
  // One with no length has its last colour everywhere.
  const GradientHeader header{
      matrix_of(to_pixels.usable() ? to_pixels.inverse() : Affine::of({2, 0}, {0, 0})),
      source.radial ? 1U : 0U, static_cast<std::uint32_t>(source.stops.size())};
  known = easel.add_items(std::span(&header, 1));
  easel.add_items(std::span(source.stops));
  return *known;
}

/// Null for a sheet of no image at all.
const Frames* Painter::frames_of(std::size_t sheet) {
  if (!frames_[sheet]) {
    const Picture::Sheet& source = picture_->sheets[sheet];
    if (source.image == nullptr && source.surface.empty()) return nullptr;
    const std::size_t texture =
        source.image != nullptr ? texture_of(source.image) : texture_of(source.surface);
    frames_[sheet].emplace(source, list_.textures[texture], texture);
  }
  return &*frames_[sheet];
}

std::size_t Painter::texture_of(const std::shared_ptr<const Asset>& image) {
  const auto [entry, is_new] = images_.try_emplace(image.get(), list_.textures.size());
  if (!is_new) return entry->second;
  const TextureSource source = supplies_.image(image);
  if (source.stands_in())
    return entry->second = source.kind == TextureSource::Kind::Faulty ? faulty : loading;
  list_.textures.push_back(source);
  return entry->second;
}

/// A texture is painted when it is first shown. Inside itself it is the quiet placeholder.
std::size_t Painter::texture_of(const std::string& name) {
  const auto [entry, is_new] = named_.try_emplace(name, loading);
  if (!is_new) return entry->second;
  const auto surface = std::ranges::find(picture_->surfaces, name, &Picture::Surface::name);
  if (surface == picture_->surfaces.end()) {
    Streamer::shared().complain(
        fmt::format("a sheet shows the texture '{}', but `screen` has no `draw.into` of that name", name));
    return entry->second = faulty;
  }
  Easel apart(list_, surface->size, surface->background);
  add_surface(static_cast<std::uint32_t>(surface - picture_->surfaces.begin() + 1),
              {{}, {{}, to_vec2(surface->size)}}, apart);
  return entry->second = apart.finish();
}

}  // namespace toco
