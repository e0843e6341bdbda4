#include "compiler/assets/describe.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "vm/assets/font.h"
#include "vm/assets/form.h"
#include "vm/assets/image.h"
#include "vm/assets/model.h"
#include "vm/assets/sound.h"

namespace toco::assets {
namespace {

using Facts = nlohmann::ordered_json;

// The double that prints as the float does.
double shortest(float number) { return std::strtod(fmt::format("{}", number + 0).c_str(), nullptr); }

Facts to_facts(const Float3& point) { return {shortest(point[0]), shortest(point[1]), shortest(point[2])}; }

void describe(const ImageForm& image, Facts& facts) {
  const auto pixels = image.level(0).pixels;
  facts["width"] = image.width();
  facts["height"] = image.height();
  facts["crc32"] = fmt::format("{:08x}", crc32_z(0, pixels.data(), pixels.size()));
  facts["levels"] = image.level_count();
}

void describe(const FontForm& font, Facts& facts) {
  facts["units"] = font.measures().units();
  facts["cap_height"] = font.measures().cap_height();
}

void describe(const SoundForm& sound, Facts& facts) {
  facts["channels"] = sound.channels();
  facts["rate"] = sound.rate();
  facts["frames"] = sound.frames();
  facts["seconds"] = static_cast<double>(sound.frames()) / sound.rate();
}

// How many triangles are drawn at each level of detail. A part with fewer levels stays at its last.
Facts level_triangles(const ModelForm& model) {
  std::uint32_t levels = 0;
  for (const Part& part : model.parts()) levels = std::max(levels, part.level_count);
  Facts counts = Facts::array();
  for (std::uint32_t level = 0; level < levels; ++level) {
    std::uint64_t triangles = 0;
    for (const Part& part : model.parts())
      triangles += part.levels[std::min(level, part.level_count - 1)].index_count / 3;
    counts.push_back(triangles);
  }
  return counts;
}

void describe(const ModelForm& model, Facts& facts) {
  facts["triangles"] = model.source_triangles();
  facts["vertices"] = model.vertices().size();
  facts["levels"] = level_triangles(model);
  facts["low"] = to_facts(model.bounds().low);
  facts["high"] = to_facts(model.bounds().high);
  facts["materials"] = Facts::array();
  for (const Material& material : model.materials()) facts["materials"].push_back(model.name(material.name));
  facts["textures"] = model.texture_count();
  facts["joints"] = model.joints().size();
  facts["animations"] = Facts::array();
  for (const Animation& animation : model.animations())
    facts["animations"].push_back(
        {{"name", model.name(animation.name)}, {"seconds", shortest(animation.duration)}});
}

}  // namespace

std::string describe_form(std::string_view form) {
  const Kind kind = kind_of(form);
  Facts facts;
  facts["kind"] = kind_name(kind);
  switch (kind) {
    case Kind::Image: describe(ImageForm(form), facts); break;
    case Kind::Font: describe(FontForm(form), facts); break;
    case Kind::Sound: describe(SoundForm(form), facts); break;
    case Kind::Model: describe(ModelForm(form), facts); break;
  }
  facts["bytes"] = form.size();
  return facts.dump(-1, ' ', true, Facts::error_handler_t::replace);
}

}  // namespace toco::assets
