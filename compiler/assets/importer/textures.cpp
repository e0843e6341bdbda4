#include "compiler/assets/importer/textures.h"

#include "vm/error.h"

namespace toco::assets {
namespace {

// The red of the nearest pixel, with the image stretched over `whole`; full if there is no image.
std::uint8_t red_at(const std::optional<Pixels>& image, const Pixels& whole, std::size_t x, std::size_t y) {
  if (!image) return 255;
  return image->rgba[4 * (y * image->height / whole.height * image->width + x * image->width / whole.width)];
}

}  // namespace

std::optional<Pixels> Textures::load(const std::string& name) {
  if (name.empty()) return std::nullopt;
  try {
    if (std::optional<Pixels> pixels = embedded_ ? embedded_(name) : std::nullopt) return pixels;
    if (const auto path = job_.find(name)) return decode_image(job_.read(*path));
    job_.warn("its texture '" + name + "' is missing");
  } catch (const Error& error) {
    job_.warn("its texture '" + name + "' is left out: " + error.what());
  }
  return std::nullopt;
}

std::int32_t Textures::keep(const std::optional<Pixels>& pixels, Encoding encoding) {
  if (!pixels) return no_texture;
  model_.textures.push_back(write_image(pixels->width, pixels->height, pixels->rgba, encoding));
  return static_cast<std::int32_t>(model_.textures.size() - 1);
}

std::int32_t Textures::add(const std::string& name, Encoding encoding) {
  const auto [place, is_new] = added_.try_emplace({name, encoding});
  if (is_new) place->second = keep(load(name), encoding);
  return place->second;
}

std::int32_t Textures::add_packed(const std::string& roughness, const std::string& metallic) {
  const auto [place, is_new] = packed_.try_emplace({roughness, metallic}, no_texture);
  if (!is_new) return place->second;
  const std::optional<Pixels> green = load(roughness);
  const std::optional<Pixels> blue = load(metallic);
  if (!green && !blue) return no_texture;
  const Pixels& larger = !blue || (green && green->rgba.size() > blue->rgba.size()) ? *green : *blue;
  std::optional<Pixels> packed =
      Pixels{larger.width, larger.height, std::vector<std::uint8_t>(larger.rgba.size(), 255)};
  for (std::size_t y = 0; y < larger.height; ++y) {
    for (std::size_t x = 0; x < larger.width; ++x) {
      packed->rgba[4 * (y * larger.width + x) + 1] = red_at(green, larger, x, y);
      packed->rgba[4 * (y * larger.width + x) + 2] = red_at(blue, larger, x, y);
    }
  }
  return place->second = keep(packed, Encoding::Linear);
}

bool Textures::has_holes(std::int32_t texture) const {
  if (texture == no_texture) return false;
  const auto pixels = ImageForm(model_.textures[static_cast<std::size_t>(texture)]).level(0).pixels;
  for (std::size_t i = 3; i < pixels.size(); i += 4)
    if (pixels[i] < 128) return true;
  return false;
}

bool Textures::is_normal_map(const std::string& name) {
  const std::optional<Pixels> image = load(name);
  if (!image) return false;
  std::uint64_t red = 0;
  std::uint64_t blue = 0;
  for (std::size_t i = 0; i < image->rgba.size(); i += 4) {
    red += image->rgba[i];
    blue += image->rgba[i + 2];
  }
  return 4 * blue > 5 * red;
}

}  // namespace toco::assets
