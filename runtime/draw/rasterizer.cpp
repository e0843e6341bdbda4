#include "runtime/draw/rasterizer.h"

#include "runtime/draw/freetype.h"
#include FT_OUTLINE_H
#include FT_STROKER_H

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/draw/bands.h"

namespace toco {
namespace {

using Figure = Picture::Figure;
using Step = Figure::Step;

/// FreeType counts an outline's points in 16 bits.
constexpr std::size_t most_points = 32000;
/// The stroker makes up to a dozen points of each.
constexpr std::size_t most_stroked_points = 2000;
/// It works in fixed point, so lines are stroked at this many steps to a pixel, and within this many of 0.
constexpr double stroke_steps = 256;
constexpr double stroke_reach = 1 << 28;
/// Sharper corners are bevelled, as in SVG.
constexpr FT_Fixed miter_limit = 4 << 16;

/// An `FT_Outline` and its memory.
struct Outline {
  [[nodiscard]] FT_Outline view(int flags) {
    FT_Outline outline{};
    outline.n_contours = static_cast<decltype(outline.n_contours)>(ends.size());
    outline.n_points = static_cast<decltype(outline.n_points)>(points.size());
    outline.points = points.data();
    outline.tags = tags.data();
    outline.contours = ends.data();
    outline.flags = flags;
    return outline;
  }

  void add(const std::vector<Vec2>& polygon) {
    const std::size_t stride = polygon.size() / most_points + 1;
    for (std::size_t k = 0; k < polygon.size(); k += stride)
      points.push_back({freetype::to_fixed(polygon[k].x), freetype::to_fixed(polygon[k].y)});
    tags.resize(points.size(), FT_CURVE_TAG_ON);
    ends.push_back(static_cast<End>(points.size() - 1));
  }

  void clear() {
    points.clear();
    tags.clear();
    ends.clear();
  }

  // These types differ between versions.
  using End = std::remove_pointer_t<decltype(FT_Outline::contours)>;
  std::vector<FT_Vector> points;
  std::vector<std::remove_pointer_t<decltype(FT_Outline::tags)>> tags;
  std::vector<End> ends;
};

Vec2 from_fixed(const FT_Vector* point) {
  return {static_cast<double>(point->x), static_cast<double>(point->y)};
}

int add_step(void* figure, const Step& step) {
  static_cast<Figure*>(figure)->steps.push_back(step);
  return 0;
}

void add_steps(FT_Outline outline, Figure& figure) {
  using Point = const FT_Vector*;
  const FT_Outline_Funcs calls{
      .move_to = [](Point to, void* into) { return add_step(into, {Step::Verb::Move, from_fixed(to)}); },
      .line_to = [](Point to, void* into) { return add_step(into, {Step::Verb::Line, from_fixed(to)}); },
      .conic_to =
          [](Point a, Point to, void* into) {
            return add_step(into, {Step::Verb::Bend, from_fixed(to), from_fixed(a)});
          },
      .cubic_to =
          [](Point a, Point b, Point to, void* into) {
            return add_step(into, {Step::Verb::Curve, from_fixed(to), from_fixed(a), from_fixed(b)});
          }};
  FT_Outline_Decompose(&outline, &calls, &figure);
}

FT_Stroker_LineCap cap_of(Figure::Cap cap) {
  if (cap == Figure::Cap::Round) return FT_STROKER_LINECAP_ROUND;
  return cap == Figure::Cap::Butt ? FT_STROKER_LINECAP_BUTT : FT_STROKER_LINECAP_SQUARE;
}

FT_Stroker_LineJoin join_of(Figure::Join join) {
  if (join == Figure::Join::Round) return FT_STROKER_LINEJOIN_ROUND;
  return join == Figure::Join::Miter ? FT_STROKER_LINEJOIN_MITER_FIXED : FT_STROKER_LINEJOIN_BEVEL;
}

}  // namespace

class Rasterizer::State {
 public:
  State() {
    FT_Stroker stroker = nullptr;
    if (FT_Stroker_New(library_.get(), &stroker) != 0) throw Error("FreeType could not start");
    stroker_.reset(stroker);
  }

  Contours stroke(Contours lines, const Figure& figure, double width, double scale) {
    const Box box = box_around(lines).grown(width);
    const double steps = std::min(scale * stroke_steps, stroke_reach / length(box.size()));
    Figure edges;
    for (Contour& line : lines) {
      const bool whole = line.points.size() <= most_stroked_points;
      if (line.closed && !whole) line.points.push_back(line.points.front());
      // The pieces of a long line overlap by a step, which hides their ends.
      for (std::size_t first = 0; first == 0 || first + 2 < line.points.size();
           first += most_stroked_points - 2) {
        FT_Stroker_Set(stroker_.get(), std::lround(width / 2 * steps), cap_of(figure.cap),
                       join_of(figure.join), miter_limit);
        const std::size_t count = std::min(most_stroked_points, line.points.size() - first);
        stroke_piece(std::span(line.points).subspan(first, count), line.closed && whole, box.center(), steps);
        add_steps(stroked(), edges);
      }
    }
    Contours area = flatten(edges, scale / steps);
    for (Contour& contour : area) {
      for (Vec2& point : contour.points) point = point * (1 / steps) + box.center();
    }
    return area;
  }

  /// The polygons are in pixels.
  void fill(Contours polygons, bool even_odd, Rgba color, Easel& easel) {
    outline_.clear();
    Box box = Box::nothing();
    for (Contour& polygon : polygons) {
      const std::vector<Vec2> points = cut_to(std::move(polygon.points), easel.clip().grown(1));
      if (points.size() < 3) continue;
      if (outline_.points.size() + points.size() > most_points)
        render(std::exchange(box, Box::nothing()), even_odd, color, easel);
      outline_.add(points);
      for (const Vec2 point : points) box = box.with(point);
    }
    render(box, even_odd, color, easel);
  }

 private:
  void stroke_piece(std::span<const Vec2> points, bool closed, Vec2 center, double steps) {
    const auto fixed = [&](Vec2 point) {
      return FT_Vector{std::lround((point.x - center.x) * steps), std::lround((point.y - center.y) * steps)};
    };
    // Rounding would give a very short step a wrong direction, and its corners with it.
    const auto apart = [](FT_Vector a, FT_Vector b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) > 8; };
    FT_Vector first = fixed(points.front());
    FT_Vector last = first;
    bool moved = false;
    FT_Stroker_BeginSubPath(stroker_.get(), &first, closed ? 0 : 1);
    for (const Vec2& point : points) {
      FT_Vector next = fixed(point);
      if (!apart(last, next) || (closed && &point == &points.back() && !apart(first, next))) continue;
      FT_Stroker_LineTo(stroker_.get(), &(last = next));
      moved = true;
    }
    // A line of no length still has its caps.
    if (!moved) FT_Stroker_LineTo(stroker_.get(), &(last = {first.x + 1, first.y}));
    FT_Stroker_EndSubPath(stroker_.get());
  }

  FT_Outline stroked() {
    FT_UInt points = 0;
    FT_UInt contours = 0;
    if (FT_Stroker_GetCounts(stroker_.get(), &points, &contours) != 0 || points > most_points) return {};
    outline_.points.resize(points);
    outline_.tags.resize(points);
    outline_.ends.resize(contours);
    FT_Outline outline = outline_.view(0);
    outline.n_points = outline.n_contours = 0;
    FT_Stroker_Export(stroker_.get(), &outline);
    return outline;
  }

  void render(Box box, bool even_odd, Rgba color, Easel& easel) {
    box = Box{{std::floor(box.low.x), std::floor(box.low.y)}, {std::ceil(box.high.x), std::ceil(box.high.y)}}
              .within(easel.clip());
    if (!box.empty()) {
      FT_Outline outline = outline_.view(even_odd ? FT_OUTLINE_EVEN_ODD_FILL : 0);
      FT_Raster_Params how{.flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
                           .gray_spans = add_spans,
                           .user = &runs_,
                           .clip_box = {std::lround(box.low.x), std::lround(box.low.y),
                                        std::lround(box.high.x), std::lround(box.high.y)}};
      runs_.clear();
      FT_Outline_Render(library_.get(), &outline, &how);
      bands_.add(runs_, box, color, easel);
    }
    outline_.clear();
  }

  static void add_spans(int y, int count, const FT_Span* spans, void* runs) {
    for (const FT_Span& span : std::span(spans, count))
      static_cast<std::vector<Run>*>(runs)->push_back({span.x, y, span.len, span.coverage});
  }

  freetype::Library library_ = freetype::start();
  freetype::Owner<FT_StrokerRec_, FT_Stroker_Done> stroker_;
  Outline outline_;
  std::vector<Run> runs_;
  Bands bands_;
};

Rasterizer::Rasterizer() = default;
Rasterizer::~Rasterizer() = default;

Rasterizer::State& Rasterizer::state() {
  if (state_ == nullptr) state_ = std::make_unique<State>();
  return *state_;
}

Contours Rasterizer::area_of(const Figure& figure, double stroke, double scale) {
  Contours lines = flatten(figure, scale);
  if (stroke <= 0 || lines.empty()) return lines;
  return state().stroke(std::move(lines), figure, stroke, scale);
}

void Rasterizer::add(const Figure& figure, double stroke, Rgba color, const Affine& to_pixels, Easel& easel) {
  if (!to_pixels.usable()) return;
  Contours area = flatten(figure, to_pixels.stretch());
  // A mitre reaches two widths from its corner.
  if (area.empty() ||
      to_pixels(box_around(area).grown(2 * std::max(stroke, 0.0))).within(easel.clip()).empty())
    return;
  if (stroke > 0) area = state().stroke(std::move(area), figure, stroke, to_pixels.stretch());
  for (Contour& polygon : area) {
    for (Vec2& point : polygon.points) point = to_pixels(point);
  }
  state().fill(std::move(area), figure.even_odd && stroke <= 0, color, easel);
}

}  // namespace toco
