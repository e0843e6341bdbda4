#include "graph-editor/model/arrange.h"

#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <unordered_set>

#include "graph-editor/model/geometry.h"
#include "graph-editor/model/layout.h"
#include "graph-editor/model/rect_index.h"

namespace toco::editor {
namespace {

using layout::Cluster;
using Indices = std::vector<std::size_t>;

constexpr std::size_t most_users_in_layers = 12;
constexpr float cluster_gap = 72;
constexpr int most_pushes = 1000;

Spot to_spot(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

Point to_point(Spot spot) {
  const auto whole = [](float at) { return static_cast<int>(std::lround(std::clamp(at, -1e9F, 1e9F))); };
  return {whole(spot.x), whole(spot.y)};
}

bool is_definition(const Box& box) {
  return box.kind == CardKind::Function || box.kind == CardKind::Type || box.kind == CardKind::Test;
}

/// Works on one level at a time: the cards of a frame, or at last those of the canvas.
class Arranger {
 public:
  explicit Arranger(Scene& scene) : scene_(scene), levels_(scene.boxes.size() + 1) {
    for (std::size_t i = 0; i < scene.boxes.size(); ++i) {
      const auto parent = scene.boxes[i].parent;
      depths_.push_back(parent ? depths_[*parent] + 1 : 0);
      levels_[level_of(i)].members.push_back(i);
    }
    for (const Link& link : scene.links) lift(link);
    for (const Link& link : scene.references) lift(link);
  }

  /// With `afresh`, the cards that are not placed are laid out together where they now stand.
  void run(bool afresh) {
    for (std::size_t frame = scene_.boxes.size(); frame-- > 0;) {
      if (scene_.boxes[frame].kind != CardKind::Frame) continue;
      place(frame, afresh);
      fit_frame(scene_, frame, parameters_height(frame), result_height(frame));
    }
    place(canvas(), afresh);
  }

 private:
  /// A link, between the two cards of one level that hold its ends. `from` is none if it comes from outside.
  struct Tie {
    std::optional<std::size_t> from;
    std::size_t to;
    const Link* link;
  };
  struct Level {
    Indices members;
    std::vector<Tie> ties;
    const Link* result = nullptr;
  };

  [[nodiscard]] std::size_t canvas() const { return scene_.boxes.size(); }
  [[nodiscard]] std::size_t level_of(std::size_t box) const {
    return scene_.boxes[box].parent.value_or(canvas());
  }
  [[nodiscard]] Spot size_of(std::size_t box) const { return scene_.boxes[box].rect.size(); }

  void lift(const Link& link) {
    const Box& source = scene_.boxes[link.from_box];
    const bool scattered = source.kind == CardKind::State ||
                           source.links.size() + source.references.size() > most_users_in_layers;
    const bool parameter = source.kind == CardKind::Parameters || source.plugs[link.plug].inner;
    if (link.reach == Link::Reach::None || (link.reach == Link::Reach::Near && scattered && !parameter))
      return;
    const bool inner = source.plugs[link.plug].inner;
    if (level_of(link.from_box) == link.to_box || (inner && link.from_box == link.to_box)) {
      levels_[link.to_box].result = &link;
      return;
    }
    std::size_t to = link.to_box;
    for (; depths_[to] > depths_[link.from_box]; to = level_of(to)) {
      levels_[level_of(to)].ties.push_back({std::nullopt, to, &link});
    }
    if (level_of(to) == level_of(link.from_box) && to != link.from_box) {
      levels_[level_of(to)].ties.push_back({link.from_box, to, &link});
    }
  }

  /// That of the sockets that they feed, on average.
  [[nodiscard]] std::optional<float> parameters_height(std::size_t frame) const {
    const float top = scene_.boxes[frame].rect.min.y;
    float sum = 0;
    float count = 0;
    for (const Tie& tie : levels_[frame].ties) {
      if (tie.link->from_box != frame) continue;
      sum += end_of(scene_, *tie.link).y - top;
      ++count;
    }
    return count == 0 ? std::nullopt : std::optional(top + std::round(sum / count));
  }

  [[nodiscard]] std::optional<float> result_height(std::size_t frame) const {
    const Link* link = levels_[frame].result;
    return link == nullptr ? std::nullopt : std::optional(start_of(scene_, *link).y);
  }

  /// Wires from a frame's parameters and from outside start at one more rectangle, which is left out again.
  [[nodiscard]] std::vector<Cluster> clusters_of(const Level& level, const Indices& cards) const {
    layout::Diagram diagram;
    std::unordered_map<std::size_t, std::size_t> local;
    for (const std::size_t card : cards) {
      local.emplace(card, diagram.sizes.size());
      diagram.sizes.push_back(size_of(card));
    }
    std::map<std::tuple<bool, std::size_t, std::size_t>, float> entries;
    const auto entry_of = [&](const Link& link) {
      return std::tuple(!scene_.boxes[link.from_box].plugs[link.plug].inner, link.from_box, link.plug);
    };
    const bool whole = cards.size() == level.members.size();
    for (const Tie& tie : level.ties) {
      if (!tie.from && whole) entries[entry_of(*tie.link)] = 0;
    }
    float height = 0;
    for (auto& entry : entries) entry.second = height += metrics::row;
    if (!entries.empty()) diagram.sizes.push_back({0, height});
    for (const auto& [from, to, link] : level.ties) {
      if (!local.contains(to) || (from ? !local.contains(*from) : !whole)) continue;
      diagram.edges.push_back(
          {from ? local[*from] : cards.size(), local[to],
           from ? start_of(scene_, *link).y - scene_.boxes[*from].rect.min.y : entries[entry_of(*link)],
           end_of(scene_, *link).y - scene_.boxes[to].rect.min.y, reach_of(link->reach),
           from && scene_.boxes[*from].kind == CardKind::State});
    }
    std::vector<Cluster> all;
    for (const Cluster& cluster : layout::clusters(diagram)) all.push_back(of_cards(cluster, cards));
    return all;
  }

  [[nodiscard]] Cluster of_cards(const Cluster& cluster, const Indices& cards) const {
    Spot corner = cluster.size;
    for (std::size_t i = 0; i < cluster.members.size(); ++i) {
      if (cluster.members[i] == cards.size()) continue;
      corner = {std::min(corner.x, cluster.corners[i].x), std::min(corner.y, cluster.corners[i].y)};
    }
    Cluster real;
    for (std::size_t i = 0; i < cluster.members.size(); ++i) {
      if (cluster.members[i] == cards.size()) continue;
      const std::size_t card = cards[cluster.members[i]];
      layout::append(real, {{card}, {{}}, size_of(card)}, cluster.corners[i] - corner);
    }
    return real;
  }

  /// Definitions, and then constants, stand in columns to the left of all that flows. Not so in a frame,
  /// where they would be in the way of its parameters.
  [[nodiscard]] Cluster compose(std::vector<Cluster> clusters) const {
    std::vector<Cluster> definitions;
    std::vector<Cluster> constants;
    std::vector<Cluster> flows;
    float aside_area = 0;
    for (Cluster& cluster : clusters) {
      const Box& first = scene_.boxes[cluster.members[0]];
      const bool aside =
          cluster.members.size() == 1 && !first.parent && (is_definition(first) || first.constant);
      if (aside) aside_area += (cluster.size.x + cluster_gap) * (cluster.size.y + metrics::card_gap);
      (!aside ? flows : (first.constant ? constants : definitions)).push_back(std::move(cluster));
    }
    std::ranges::stable_sort(definitions, {}, [&](const Cluster& one) {
      const CardKind kind = scene_.boxes[one.members[0]].kind;
      return kind == CardKind::Type ? CardKind::Value : kind;
    });
    const Cluster flow = layout::pack(std::move(flows), cluster_gap);
    const float height = std::max(std::clamp(flow.size.y, 480.0F, 1600.0F), std::sqrt(aside_area));
    Cluster whole;
    for (const Cluster& part : {layout::stack(definitions, height), layout::stack(constants, height), flow}) {
      layout::append(whole, part, {whole.members.empty() ? 0 : whole.size.x + cluster_gap, 0});
    }
    return whole;
  }

  void put(const Cluster& cluster, Spot at) {
    for (std::size_t i = 0; i < cluster.members.size(); ++i) {
      scene_.boxes[cluster.members[i]].position = to_point(at + cluster.corners[i]);
    }
  }

  [[nodiscard]] Rect rect_of(std::size_t card) const {
    const Spot corner = to_spot(scene_.boxes[card].position);
    return {corner, corner + size_of(card)};
  }

  /// Where a cluster's corner would be if it stood next to a placed card that it is wired to.
  [[nodiscard]] std::optional<Spot> wanted_corner(
      const Cluster& cluster, const std::multimap<std::size_t, const Tie*>& anchors) const {
    std::optional<Spot> wanted;
    for (std::size_t i = 0; i < cluster.members.size(); ++i) {
      const auto anchor = anchors.find(cluster.members[i]);
      if (anchor == anchors.end()) continue;
      const auto& [source, to, link] = *anchor->second;
      const std::size_t from = source.value_or(to);
      const float rise = (start_of(scene_, *link).y - scene_.boxes[from].rect.min.y) -
                         (end_of(scene_, *link).y - scene_.boxes[to].rect.min.y);
      if (from == cluster.members[i]) {
        return rect_of(to).min - Spot{cluster.size.x + metrics::column_gap, rise + cluster.corners[i].y};
      }
      wanted =
          Spot{rect_of(from).max.x + metrics::column_gap, rect_of(from).min.y + rise - cluster.corners[i].y};
    }
    return wanted;
  }

  static std::optional<Spot> free_corner(const RectIndex& taken, Spot wanted, Spot size, Spot least) {
    if (RectIndex::is_vast({{}, size})) return std::nullopt;
    for (int attempt = 0; attempt < 64; ++attempt) {
      const int step = attempt % 2 == 0 ? -attempt / 2 : (attempt + 1) / 2;
      const Spot corner{std::max(wanted.x, least.x),
                        std::max(wanted.y + static_cast<float>(step) * metrics::card_gap, least.y)};
      if (taken.within(Rect{corner, corner + size}.grown(metrics::card_gap / 2)).empty()) return corner;
    }
    return std::nullopt;
  }

  void place_among(const Level& level, const Indices& loose, Spot least) {
    RectIndex taken;
    std::optional<Rect> bounds;
    const auto take = [&](std::size_t card) {
      taken.add(rect_of(card), card);
      bounds = bounds.value_or(rect_of(card)).joined(rect_of(card));
    };
    for (const std::size_t card : level.members) {
      if (scene_.boxes[card].placed) take(card);
    }
    std::multimap<std::size_t, const Tie*> anchors;
    for (const Tie& tie : level.ties) {
      if (!tie.from || scene_.boxes[*tie.from].placed == scene_.boxes[tie.to].placed) continue;
      anchors.emplace(scene_.boxes[tie.to].placed ? *tie.from : tie.to, &tie);
    }
    std::vector<Cluster> rest;
    for (Cluster& cluster : clusters_of(level, loose)) {
      auto corner = wanted_corner(cluster, anchors);
      if (corner) corner = free_corner(taken, *corner, cluster.size, least);
      if (!corner) {
        rest.push_back(std::move(cluster));
        continue;
      }
      put(cluster, *corner);
      std::ranges::for_each(cluster.members, take);
    }
    const Rect all = bounds.value_or(Rect{});
    put(compose(std::move(rest)), {all.min.x, all.max.y + 2 * metrics::card_gap});
  }

  /// A frame grows with what is in it, and pushes aside the cards that it would cover, and they the next
  /// ones.
  void make_room(const Level& level) {
    const auto is_frame = [&](std::size_t card) { return scene_.boxes[card].kind == CardKind::Frame; };
    if (std::ranges::none_of(level.members, is_frame)) return;
    RectIndex taken;
    for (const std::size_t card : level.members) taken.add(rect_of(card), card);
    std::deque<std::size_t> pushers;
    std::ranges::copy_if(level.members, std::back_inserter(pushers), is_frame);
    for (int pushes = 0; !pushers.empty() && pushes < most_pushes; pushers.pop_front()) {
      const Rect pusher = rect_of(pushers.front());
      if (RectIndex::is_vast(pusher)) continue;
      for (const RectIndex::Item& item : taken.within(pusher)) {
        const Rect rect = rect_of(item.owner);
        const bool lies_before = rect.min.x <= pusher.min.x && rect.min.y <= pusher.min.y;
        if (!rect.overlaps(pusher) || lies_before) continue;
        const Spot way = pusher.max + Spot{metrics::column_gap, metrics::card_gap} - rect.min;
        Box& box = scene_.boxes[item.owner];
        box.position = to_point(rect.min + (way.x < way.y ? Spot{way.x, 0} : Spot{0, way.y}));
        box.placed = false;
        taken.add(rect_of(item.owner), item.owner);
        pushers.push_back(item.owner);
        ++pushes;
      }
    }
  }

  void place(std::size_t index, bool afresh) {
    const Level& level = levels_[index];
    const bool framed = index != canvas();
    constexpr float lowest = std::numeric_limits<float>::lowest();
    const Spot least = framed ? inner_corner(scene_.boxes[index]) : Spot{lowest, lowest};
    Indices loose;
    std::optional<Rect> loose_bounds;
    for (const std::size_t card : level.members) {
      Box& box = scene_.boxes[card];
      const Spot at = to_spot(box.position);
      if (framed) box.position = to_point({std::max(at.x, least.x), std::max(at.y, least.y)});
      if (box.placed) continue;
      loose.push_back(card);
      loose_bounds = loose_bounds.value_or(rect_of(card)).joined(rect_of(card));
    }
    const bool whole = loose.size() == level.members.size();
    if (loose_bounds && (whole || afresh)) {
      put(compose(clusters_of(level, loose)), framed && whole ? least : loose_bounds->min);
    } else if (loose_bounds) {
      place_among(level, loose, least);
    }
    if (!whole && !afresh) make_room(level);
    const Spot origin = framed ? scene_.boxes[index].rect.min : Spot{};
    for (const std::size_t card : level.members) {
      move_box(scene_, card, origin + rect_of(card).min - scene_.boxes[card].rect.min);
    }
  }

  Scene& scene_;
  std::vector<Level> levels_;  ///< By the index of their frame.
  std::vector<int> depths_;
};

}  // namespace

float reach_of(Link::Reach reach) {
  switch (reach) {
    case Link::Reach::None: return 0;
    case Link::Reach::Near: return 420;
    case Link::Reach::Far: return 900;
    case Link::Reach::Any: break;
  }
  return std::numeric_limits<float>::infinity();
}

void arrange(Scene& scene) { Arranger(scene).run(false); }

std::vector<std::pair<StableId, Point>> tidy(const Scene& scene, const std::vector<StableId>& cards) {
  const std::unordered_set<StableId> chosen(cards.begin(), cards.end());
  Scene tidied = scene;
  for (Box& box : tidied.boxes) {
    const bool in_chosen_frame = box.parent && !tidied.boxes[*box.parent].placed;
    box.placed = !cards.empty() && !chosen.contains(box.id) && !in_chosen_frame;
  }
  Arranger(tidied).run(true);
  std::vector<std::pair<StableId, Point>> positions;
  for (const Box& box : tidied.boxes) {
    if (!box.placed) positions.emplace_back(box.id, box.position);
  }
  return positions;
}

}  // namespace toco::editor
