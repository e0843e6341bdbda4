#include "runtime/draw/brackets.h"

#include <utility>

namespace toco {

Picture::Group& Brackets::open() {
  const Picture::Group outer = picture_->groups[group()];
  open_.push_back({static_cast<std::uint32_t>(picture_->groups.size()), extent(), hidden()});
  return picture_->groups.emplace_back(outer);
}

void Brackets::close() {
  if (open_.size() > 1) open_.pop_back();
}

void Brackets::hide() { open_.push_back({group(), extent(), true}); }

void Brackets::transform(const Affine& transform) {
  const Affine whole = picture_->groups[group()].transform * transform;
  if (!whole.usable()) return hide();
  open().transform = whole;
}

void Brackets::clip(const Picture::Command& command) {
  const Box box = Box::of(command.at, command.size);
  if (box.empty()) return hide();
  if (command.radius > 0 || !picture_->groups[group()].transform.upright()) return merge(command);
  Picture::Group& inner = open();
  inner.clip = inner.clip.within(inner.transform(box));
}

void Brackets::tint(Rgba color) {
  Picture::Group& inner = open();
  inner.tint = tinted(inner.tint, color);
}

void Brackets::layer(double layer) { open().layer += layer; }

void Brackets::blend(Blend blend) { open().blend = blend; }

void Brackets::paint(Picture::Gradient gradient) {
  Picture::Group& inner = open();
  gradient.transform = inner.transform * gradient.transform;
  picture_->gradients.push_back(std::move(gradient));
  inner.gradient = static_cast<std::uint32_t>(picture_->gradients.size());
}

void Brackets::merge(Picture::Command command) {
  if (hidden()) return hide();
  command.shape = Picture::Shape::Surface;
  command.index = picture_->surfaces.size();
  picture_->commands.push_back(command);
  picture_->surfaces.emplace_back();
  Picture::Group& inner = open();
  inner = {.transform = inner.transform, .surface = static_cast<std::uint32_t>(picture_->surfaces.size())};
}

void Brackets::into(Picture::Surface texture) {
  const Vec2 size = to_vec2(texture.size);
  picture_->surfaces.push_back(std::move(texture));
  open() = {.surface = static_cast<std::uint32_t>(picture_->surfaces.size())};
  open_.back() = {group(), size, false};
}

}  // namespace toco
