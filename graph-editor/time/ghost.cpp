#include "graph-editor/time/ghost.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "vm/store/snapshot.h"

namespace toco::editor::time {
namespace {

using Shape = Picture::Shape;

constexpr std::size_t history_budget = default_history_budget / 4;
constexpr Rgba tint = 0xc39bff00;

/// Three quarters of the way to the tint, and five eighths as opaque.
Rgba pale(Rgba color) {
  Rgba mixed = (color & 0xffU) * 5 / 8;
  for (const int shift : {8, 16, 24})
    mixed |= ((color >> shift & 0xffU) + 3 * (tint >> shift & 0xffU)) / 4 << shift;
  return mixed;
}

template <class Item>
std::size_t hash_of(std::span<const Item> items) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

std::span<const Rgba> pixels_of(const Picture& picture, const Picture::Image& image) {
  return std::span(picture.pixels)
      .subspan(image.first, std::size_t{1} * image.size.width * image.size.height);
}

std::size_t hash_of(const Picture& picture, const Picture::Command& command) {
  const std::array numbers{command.at.x,
                           command.at.y,
                           command.size.x,
                           command.size.y,
                           command.radius,
                           command.stroke,
                           command.angle,
                           static_cast<double>(command.frame),
                           command.color + 0x1p32 * static_cast<double>(command.shape)};
  const std::size_t hash =
      hash_of<double>(numbers) ^ hash_of(std::span(&picture.groups[command.group].transform, 1));
  if (command.shape == Shape::Figure) {
    std::size_t whole = hash;
    for (const Picture::Figure::Step& step : picture.figures[command.index].steps)
      whole = whole * 31 + hash_of<Vec2>(std::array{step.to, step.a, step.b});
    return whole;
  }
  if (command.shape == Shape::Text) return hash ^ hash_of<char>(picture.texts[command.index].content);
  if (command.shape == Shape::Image) return hash ^ hash_of(pixels_of(picture, picture.images[command.index]));
  return hash;
}

void add_pale(const Picture& ghost, Picture::Command command, Picture& both) {
  // These would fog the whole picture.
  for (const Shape wide :
       {Shape::Points, Shape::Shader, Shape::Stamps, Shape::Tiles, Shape::Surface, Shape::Scene}) {
    if (command.shape == wide) return;
  }
  const Picture::Group& group = ghost.groups[command.group];
  if (group.surface != 0 && !ghost.surfaces[group.surface - 1].name.empty()) return;
  const double scale = both.canvas.x / ghost.canvas.x;
  const Affine fitted = Affine::of({}, {scale, scale});
  command.group = static_cast<std::uint32_t>(both.groups.size());
  both.groups.push_back({.transform = fitted * group.transform,
                         .clip = group.clip.empty() ? group.clip : fitted(group.clip),
                         .layer = HUGE_VAL});
  command.color = pale(command.color);
  if (command.shape == Shape::Text) {
    both.texts.push_back(ghost.texts[std::exchange(command.index, both.texts.size())]);
  } else if (command.shape == Shape::Image) {
    const Picture::Image& image = ghost.images[std::exchange(command.index, both.images.size())];
    both.images.push_back({image.size, both.pixels.size()});
    std::ranges::copy(pixels_of(ghost, image), std::back_inserter(both.pixels));
  } else if (command.shape == Shape::Sprite || command.shape == Shape::Patch) {
    if (ghost.sheets[command.index].image == nullptr) return;
    both.sheets.push_back(ghost.sheets[std::exchange(command.index, both.sheets.size())]);
  } else if (command.shape == Shape::Figure) {
    both.figures.push_back(ghost.figures[std::exchange(command.index, both.figures.size())]);
  }
  both.commands.push_back(command);
}

}  // namespace

Ghost::Ghost(std::shared_ptr<const Script> script)
    : script_(std::move(script)),
      machine_(script_->builds.begin()->second.program, {.dt = script_->dt}),
      game_(machine_),
      feeder_(script_->take) {
  if (script_->take.snapshot.kind() != store::Kind::None)
    store::restore_snapshot(machine_, script_->take.snapshot);
  history_.emplace(machine_, history_budget);
}

void Ghost::step() {
  const auto build = script_->builds.find(machine_.tick());
  if (build != script_->builds.end() && build->second.program != machine_.program())
    history_->change_program(build->second.program);
  give_edits(*script_, machine_, [this](const StateSlot& state, std::span<const Word> leaves) {
    history_->set_state(state, leaves);
  });
  feeder_.feed(machine_);
  if (const OutputSlot* screen = machine_.find_output("screen")) machine_.want(*screen, false);
  history_->step();
}

std::optional<Divergence> Ghost::compare(const Machine& now) {
  if (std::exchange(paired_, machine_.program()) != machine_.program()) {
    old_parts_ = suite::parts_of(machine_.info(), now.info());
    new_parts_ = suite::parts_of(now.info(), machine_.info());
    pairing_.emplace(old_parts_, new_parts_, false);
  }
  for (const suite::Pair& stray : pairing_->refine(machine_, now)) {
    if (stray.now == nullptr) continue;
    if (auto found = suite::first_difference(*stray.old, machine_, *stray.now, now))
      return Divergence{now.tick() - 1, std::move(found->path), std::move(found->left),
                        std::move(found->right)};
  }
  return std::nullopt;
}

std::shared_ptr<const Picture> Ghost::picture(std::int32_t tick) {
  if (tick < history_->first() || tick >= history_->end()) return nullptr;
  if (pictured_ == tick) return picture_;
  game_.revisit([&] { history_->seek(tick + 1); });
  pictured_ = tick;
  picture_ =
      machine_.find_output("screen") != nullptr ? std::make_shared<const Picture>(game_.picture()) : nullptr;
  return picture_;
}

Picture with_ghost(const Picture& now, const Picture& ghost) {
  std::unordered_set<std::size_t> drawn;
  for (const Picture::Command& command : now.commands) drawn.insert(hash_of(now, command));
  Picture both = now;
  for (const Picture::Command& command : ghost.commands) {
    if (!drawn.contains(hash_of(ghost, command))) add_pale(ghost, command, both);
  }
  return both;
}

}  // namespace toco::editor::time
