#include "runtime/draw/payloads.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "vm/assets/image.h"

namespace toco {
namespace {

using Figure = Picture::Figure;

constexpr std::size_t max_stops = 64;

PixelSize whole_size(Vec2 size) { return {whole_texels(size.x), whole_texels(size.y)}; }

}  // namespace

int whole_texels(double length) {
  return length > 0 ? static_cast<int>(std::lround(std::min<double>(length, assets::max_image_side))) : 0;
}

Picture::Sheet read_sheet(const ValueView& sheet, const Assets& assets) {
  Picture::Sheet read{.image = find_asset(assets, sheet["image"].asset()),
                      .surface = std::string(sheet["texture"].text()),
                      .cell = whole_size(sheet["cell"].vector()),
                      .margin = whole_texels(sheet["margin"].number()),
                      .spacing = whole_texels(sheet["spacing"].number()),
                      .anchor = sheet["anchor"].vector(),
                      .smooth = sheet["smooth"].truth()};
  if (!finite(read.anchor)) return {};
  const ValueView regions = sheet["regions"];
  const ValueView at = regions.first()["at"];
  const ValueView size = regions.first()["size"];
  read.regions.resize(regions.length());
  for (std::size_t k = 0; k < read.regions.size(); ++k) {
    const PixelSize corner = whole_size(at.of_item(k).vector());
    const PixelSize sides = whole_size(size.of_item(k).vector());
    read.regions[k] = {corner.width, corner.height, sides.width, sides.height};
  }
  return read;
}

Figure read_figure(const ValueView& figure) {
  using Verb = Figure::Step::Verb;
  Figure read{.cap = figure["cap"].option<Figure::Cap>({"round", "butt", "square"}),
              .join = figure["join"].option<Figure::Join>({"round", "miter", "bevel"}),
              .even_odd = figure["even_odd"].truth()};
  const ValueView points = figure["points"];
  const ValueView steps = figure["steps"];
  read.steps.reserve(points.length() + steps.length() + 1);
  const ValueView point = points.first();
  for (std::size_t k = 0; k < points.length(); ++k) read.steps.push_back({.to = point.of_item(k).vector()});
  const ValueView step = steps.first();
  const auto [verb, to, a, b] = std::array{step["verb"], step["to"], step["a"], step["b"]};
  for (std::size_t k = 0; k < steps.length(); ++k) {
    read.steps.push_back({verb.of_item(k).option<Verb>({"move", "line", "bend", "curve", "arc", "close"}),
                          to.of_item(k).vector(), a.of_item(k).vector(), b.of_item(k).vector()});
  }
  if (figure["closed"].truth()) read.steps.push_back({Verb::Close});
  return read;
}

Picture::Gradient read_gradient(const ValueView& gradient) {
  const Vec2 from = gradient["from"].vector();
  const Vec2 along = gradient["to"].vector() - from;
  Picture::Gradient read{{along, {-along.y, along.x}, from}, gradient["radial"].truth()};
  if (!finite(along)) return read;
  const ValueView colors = gradient["colors"];
  const ValueView stops = gradient["stops"];
  const std::size_t count = std::min(colors.length(), max_stops);
  for (std::size_t k = 0; k < count; ++k) {
    const double even = static_cast<double>(k) / static_cast<double>(std::max<std::size_t>(count - 1, 1));
    const auto at = static_cast<float>(k < stops.length() ? stops.first().of_item(k).number() : even);
    if (!std::isfinite(at)) return {};
    read.stops.push_back({k > 0 ? std::max(at, read.stops.back().at) : at, colors.first().of_item(k).bits()});
  }
  return read;
}

bool read_style(const ValueView& style, const Assets& assets, Picture::Text& text) {
  if (!style.exists()) return true;
  text.font = find_asset(assets, style["font"].asset());
  text.width = style["width"].number();
  text.spacing = style["spacing"].number();
  text.outline = style["outline"].number();
  text.outline_color = style["outline_color"].bits();
  return std::isfinite(text.width + text.spacing + text.outline);
}

}  // namespace toco
