// A portrait is drawn by a small Toco program, so it shows just what a game would.
#include "graph-editor/assets/portrait.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/assets/shelf.h"
#include "compiler/compile.h"
#include "compiler/text/lexer.h"
#include "compiler/text/load.h"
#include "runtime/assets/streamer.h"
#include "runtime/game.h"
#include "vm/assets/form.h"
#include "vm/assets/image.h"
#include "vm/assets/model.h"
#include "vm/assets/sound.h"

namespace toco::editor {
namespace {

/// The facts, and the commands that draw the asset `it` on a canvas of 300 by 200.
struct Sketch {
  std::string facts;
  std::string commands;
};

Sketch sketch(const assets::ImageForm& image) {
  const double scale = std::min(290.0 / image.width(), 190.0 / image.height());
  return {fmt::format("Image, {} × {}", image.width(), image.height()),
          fmt::format("draw.picture(it, vec2(150, 100), vec2({:f}, {:f}), anchor: draw.CENTER, smooth: {})",
                      image.width() * scale, image.height() * scale, scale < 2)};
}

Sketch sketch(const assets::SoundForm& sound) {
  constexpr std::size_t bars = 96;
  const std::span<const std::int16_t> samples = sound.samples();
  std::vector<int> peaks(bars);
  for (std::size_t k = 0; k < samples.size(); ++k) {
    int& peak = peaks[k * bars / samples.size()];
    peak = std::max(peak, std::abs(int{samples[k]}));
  }
  std::string commands;
  for (std::size_t bar = 0; bar < bars; ++bar) {
    commands += fmt::format("draw.rect(vec2({}, 100), vec2(2, {}), draw.hex(0x6cb4ff), anchor: draw.CENTER),",
                            7 + 3 * bar, 1 + peaks[bar] * 180 / 32768);
  }
  return {
      fmt::format("Sound, {:.2f} s, {} Hz, {} channel{}", static_cast<double>(sound.frames()) / sound.rate(),
                  sound.rate(), sound.channels(), sound.channels() == 1 ? "" : "s"),
      commands};
}

Sketch sketch(const assets::ModelForm& model) {
  const auto [low, high] = model.bounds();
  std::string facts = fmt::format("Model, {} triangles, {:.3g} × {:.3g} × {:.3g}", model.source_triangles(),
                                  high[0] - low[0], high[1] - low[1], high[2] - low[2]);
  for (const assets::Animation& animation : model.animations())
    facts += fmt::format("\nAnimation \"{}\", {:.2f} s", model.name(animation.name), animation.duration);
  const double scale =
      1 / std::max(1e-9, std::hypot<double>(high[0] - low[0], high[1] - low[1], high[2] - low[2]));
  const auto shift = [&, low = low, high = high](std::size_t axis) {
    return -scale * (low[axis] + high[axis]) / 2;
  };
  return {facts, fmt::format("scene.view(scene.camera(vec3(0.6, 0.45, 0.9), vec3(0, 0, 0)), [scene.sky(), "
                             "scene.sun(vec3(-0.3, -1, -0.6), shadows: 0), "
                             "scene.model(it, scene.at(vec3({:f}, {:f}, {:f}), scale: {:.12f}))])",
                             shift(0), shift(1), shift(2), scale)};
}

Sketch sketch(std::string_view form) {
  switch (assets::kind_of(form)) {
    case assets::Kind::Image: return sketch(assets::ImageForm(form));
    case assets::Kind::Sound: return sketch(assets::SoundForm(form));
    case assets::Kind::Model: return sketch(assets::ModelForm(form));
    case assets::Kind::Font: break;
  }
  return {"Font",
          R"(draw.text("Aa Gg Qq\n0123", vec2(150, 100), 56, draw.WHITE, anchor: draw.CENTER, font: it))"};
}

std::shared_ptr<const Picture> draw(const std::filesystem::path& file, const std::string& path,
                                    const std::string& commands) {
  Diagnostics diagnostics;
  const Project project =
      load_source(fmt::format("use std.draw\nuse std.scene\nlet it = asset(\"{}\")\n"
                              "out screen = [draw.canvas(vec2(300, 200), draw.hex(0x30343c)), {}]\n",
                              syntax::escape(path), commands),
                  diagnostics, file);
  const std::shared_ptr<Program> program = compile(project, {.backend = Backend::Interpreter}, diagnostics);
  if (program == nullptr) return nullptr;
  Machine machine(program, {.threads = 1});
  Game game(machine);
  game.revisit([&] { machine.step(); });
  return std::make_shared<const Picture>(game.picture());
}

}  // namespace

Portrait portray(const std::filesystem::path& file, const std::string& path) {
  try {
    const std::shared_ptr<const LoadedAsset> loaded =
        Streamer::shared().get(Shelf(file).find(path), Patience::Wait);
    if (loaded->bytes.empty()) return {loaded->error};
    const Sketch made = sketch(loaded->bytes);
    return {made.facts, draw(file, path, made.commands)};
  } catch (const std::exception& error) {
    return {error.what()};
  }
}

}  // namespace toco::editor
