#include "compiler/text/reprint.h"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "compiler/graph/walk.h"
#include "compiler/text/closing_section.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"
#include "vm/error.h"

namespace toco::syntax {
namespace {

using namespace graph;

/// A module with fewer bytes of code, and of text in all, is within the limits for one file.
constexpr std::size_t most_code = 3'900'000;
constexpr std::size_t most_text = std::size_t{32} << 20;

std::size_t item_count(const Graph& graph) { return graph[Graph::root].members.size(); }

std::span<const NodeIndex> items_in(const Graph& graph, Stretch stretch) {
  return std::span(graph[Graph::root].members)
      .subspan(stretch.before, item_count(graph) - stretch.before - stretch.after);
}

/// The name that the resolver looks up for a `Name` or a `TypeName`.
std::string_view sought_name(const Node& node) {
  return std::string_view(node.name).substr(0, node.name.find('.'));
}
bool seeks_name(const Node& node) { return node.kind == NodeKind::Name || node.kind == NodeKind::TypeName; }

/// Whether a name that is new at the top level may change what a name in another item stands for.
bool may_capture(const Graph& old, const Graph& graph, Stretch changed) {
  std::set<std::pair<NodeKind, std::string_view>> had;
  for (const NodeIndex item : items_in(old, changed)) had.emplace(old[item].kind, written_name(old[item]));
  std::unordered_map<std::string_view, const Node*> fresh;
  for (const NodeIndex item : items_in(graph, changed)) {
    const Node& node = graph[item];
    if (node.kind != NodeKind::Output && !written_name(node).empty() &&
        !had.contains({node.kind, written_name(node)}))
      fresh.emplace(written_name(node), &node);
  }
  if (fresh.empty()) return false;
  const auto is_namesake = [&](NodeIndex item) {
    const auto found = fresh.find(written_name(graph[item]));
    return found != fresh.end() && found->second != &graph[item] && graph[item].kind != NodeKind::Output;
  };
  return std::ranges::any_of(graph[Graph::root].members, is_namesake) ||
         std::ranges::any_of(graph.nodes, [&](const Node& node) {
           return seeks_name(node) && fresh.contains(sought_name(node));
         });
}

/// What a trip through text is made on.
struct Cut {
  Stretch stretch;         ///< The changed items, with a neighbour on each side.
  bool has_first = false;  ///< The text can be cut before its first item; otherwise it starts the module.
  bool has_last = false;   ///< The same before its last item; otherwise it ends the module.
  std::size_t begin = 0;   ///< The slots of its nodes in the whole graph.
  std::size_t end = 0;
};

/// A module made of the changed items, a neighbour on each side, and a stand-in for each other item that has
/// a name which they mention.
class Excerpt : public Cut {
 public:
  Excerpt(const Graph& graph, Stretch changed) : Cut{changed}, whole_(graph) {
    // Comments that end lines are aligned with those of the lines around them, so no cut is made at one.
    const std::vector<NodeIndex>& items = graph[Graph::root].members;
    const auto can_cut_before = [&](std::size_t item) { return !graph[items[item]].gap.trailing; };
    while (!has_first && stretch.before > 0) has_first = can_cut_before(--stretch.before);
    while (!has_last && stretch.after > 0) has_last = can_cut_before(items.size() - stretch.after--);
    begin = start_of_item(graph, stretch.before);
    end = start_of_item(graph, items.size() - stretch.after);
  }

  /// Whether it comes back as it was, with no diagnostic. That sets `text` and `again`.
  bool make_trip() {
    if (begin == end || !assemble()) return false;
    try {
      text = print(part_);
    } catch (const Error&) {
      return false;
    }
    Diagnostics diagnostics;
    again = parse(text, ModuleId{}, diagnostics);
    return diagnostics.empty() && same_graph(part_, again);
  }

  /// What has come back for a node from `begin` to `end`.
  [[nodiscard]] const Node& returned(std::size_t node) const { return again.nodes[node - begin + offset_]; }

  std::string text;
  Graph again;

 private:
  [[nodiscard]] bool holds(NodeIndex node) const { return slot(node) >= begin && slot(node) < end; }
  [[nodiscard]] std::span<const Node> nodes() const {
    return std::span(whole_.nodes).subspan(begin, end - begin);
  }

  void add_stand_in(NodeIndex item) {
    const Node& real = whole_[item];
    const auto index = static_cast<NodeIndex>(part_.nodes.size());
    stand_ins_.emplace(item, index);
    part_[Graph::root].members.push_back(index);
    Node node{.kind = real.kind, .id = real.id, .name = real.name, .text = real.text};
    const Wire filling{static_cast<NodeIndex>(slot(index) + 1)};
    if (real.kind == NodeKind::Use) {
      node.flag = real.flag;
      return part_.nodes.push_back(std::move(node));
    }
    if (real.kind == NodeKind::TypeAlias) {
      node.type = filling;
    } else {
      if (real.kind != NodeKind::Output) node.kind = NodeKind::Let;
      node.inputs.push_back(filling);
    }
    part_.nodes.push_back(std::move(node));
    fillings_.push_back(filling.from);
    part_.nodes.push_back(real.kind == NodeKind::TypeAlias ? Node{.kind = NodeKind::TypeName, .name = "bool"}
                                                           : Node{});
  }

  void add_stand_ins() {
    std::unordered_set<std::string_view> names;
    for (const NodeIndex item : items_in(whole_, stretch)) names.insert(written_name(whole_[item]));
    for (const Node& node : nodes()) {
      if (seeks_name(node)) names.insert(sought_name(node));
      for_each_wire(node, [&](const Wire& wire) {
        if (!holds(wire.from)) names.insert(written_name(whole_[wire.from]));
      });
    }
    names.erase("");
    for (const NodeIndex item : whole_[Graph::root].members) {
      if (!holds(item) && names.contains(written_name(whole_[item]))) add_stand_in(item);
    }
  }

  void copy_placement(StableId id) {
    if (const auto found = whole_.placements.find(id); found != whole_.placements.end())
      part_.placements.insert(*found);
  }

  /// False if a wire comes from inside another item.
  bool assemble() {
    const Node& root = whole_[Graph::root];
    part_.nodes.push_back(
        {.kind = NodeKind::Module, .id = root.id, .closing = has_last ? Gap{} : root.closing});
    copy_placement(root.id);
    add_stand_ins();
    const std::size_t start = part_.nodes.size();
    bool closed = true;
    const auto translate = [&](NodeIndex& index) {
      if (holds(index)) {
        index = static_cast<NodeIndex>(slot(index) - begin + start);
      } else if (const auto found = stand_ins_.find(index); found != stand_ins_.end()) {
        index = found->second;
      } else {
        closed = false;
      }
    };
    for (const Node& original : nodes()) {
      Node& node = part_.nodes.emplace_back(original);
      for_each_wire(node, [&](Wire& wire) { translate(wire.from); });
      for (NodeIndex& member : node.members) translate(member);
      copy_placement(node.id);
    }
    if (!closed) return false;
    // The stand-ins go where the text is cut off.
    std::vector<NodeIndex> own(items_in(whole_, stretch).begin(), items_in(whole_, stretch).end());
    for (NodeIndex& item : own) translate(item);
    std::vector<NodeIndex>& items = part_[Graph::root].members;
    items.insert(has_first ? items.end() : items.begin(), own.begin(), own.end());
    offset_ = has_first ? start : 1;
    std::vector<bool> lacks_id(part_.nodes.size());
    for (const NodeIndex filling : fillings_) lacks_id[slot(filling)] = true;
    derive_ids(part_, lacks_id);
    renumber(part_);
    return true;
  }

  const Graph& whole_;
  Graph part_;
  std::size_t offset_ = 0;  ///< Where the node at `begin` is in `part_`.
  std::unordered_map<NodeIndex, NodeIndex> stand_ins_;
  std::vector<NodeIndex> fillings_;  ///< The values and types of the stand-ins.
};

/// Where a line starts; the first is 1.
std::size_t offset_of_line(std::string_view text, std::uint32_t line) {
  std::size_t offset = 0;
  for (; line > 1 && offset < text.size(); --line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  return offset;
}

/// Gives a node the locations of its like, `lines` further down.
void place_as(Node& node, const Node& like, std::uint32_t lines) {
  const auto moved = [&](Location location) { return Location{location.line + lines, location.column}; };
  node.location = moved(like.location);
  if (node.type && like.type) node.type->location = moved(like.type->location);
  for (std::size_t k = 0; k < node.inputs.size(); ++k)
    node.inputs[k].location = moved(like.inputs[k].location);
}

/// Gives a node what `same_graph` passes over, but for locations.
void lay_out_as(Node& node, const Node& like) {
  const auto copy = [](Wire& wire, const Wire& from) {
    wire.gap = from.gap;
    wire.parenthesized = from.parenthesized;
    wire.spelled_out = from.spelled_out;
  };
  node.gap = like.gap;
  node.closing = like.closing;
  if (node.type && like.type) copy(*node.type, *like.type);
  for (std::size_t k = 0; k < node.inputs.size(); ++k) copy(node.inputs[k], like.inputs[k]);
}

}  // namespace

bool survives_text(const Graph& old, const Graph& graph, Stretch changed) {
  // A node is at most a few words and signs, so this many are within the limit on those.
  constexpr std::size_t most_nodes = 300'000;
  return graph.nodes.size() <= most_nodes && !may_capture(old, graph, changed) &&
         Excerpt(graph, changed).make_trip();
}

std::optional<Stretch> reprint(const Module& old, Module& module, Stretch changed) {
  Graph& graph = module.graph;
  Excerpt excerpt(graph, changed);
  if (may_capture(old.graph, graph, changed) || !excerpt.make_trip()) return std::nullopt;
  const Stretch stretch = excerpt.stretch;
  const std::size_t old_end = start_of_item(old.graph, item_count(old.graph) - stretch.after);

  // The text is cut at the lines where the two neighbours start.
  const auto [old_code, old_section] = split_at_section(old.source);
  const std::string_view code = split_at_section(excerpt.text).first;
  const std::uint32_t old_top = excerpt.has_first ? old.graph.nodes[excerpt.begin].location.line : 1;
  const std::uint32_t top = excerpt.has_first ? excerpt.returned(excerpt.begin).location.line : 1;
  std::string source(old_code.substr(0, offset_of_line(old_code, old_top)));
  const std::size_t from = offset_of_line(code, top);
  // These are differences of lines, modulo 2^32.
  const std::uint32_t own_shift = old_top - top;
  std::uint32_t later_shift = 0;
  if (excerpt.has_last) {
    const std::uint32_t old_bottom = old.graph[items_in(old.graph, stretch).back()].location.line;
    const std::uint32_t bottom = excerpt.returned(slot(items_in(graph, stretch).back())).location.line;
    source += code.substr(from, offset_of_line(code, bottom) - from);
    source += old_code.substr(offset_of_line(old_code, old_bottom));
    later_shift = bottom + own_shift - old_bottom;
  } else {
    source += code.substr(from);
  }
  const std::string section = closing_section_after(old.graph, old_section, graph, changed);
  if (source.size() > most_code || section.size() > most_text) return std::nullopt;
  if (!section.empty()) source.append("\n").append(section);
  module.source = std::move(source);

  for (std::size_t k = 0; k < excerpt.begin; ++k) place_as(graph.nodes[k], old.graph.nodes[k], 0);
  for (std::size_t k = excerpt.begin; k < excerpt.end; ++k) {
    lay_out_as(graph.nodes[k], excerpt.returned(k));
    place_as(graph.nodes[k], excerpt.returned(k), own_shift);
  }
  for (std::size_t k = excerpt.end; k < graph.nodes.size(); ++k)
    place_as(graph.nodes[k], old.graph.nodes[k - excerpt.end + old_end], later_shift);
  if (excerpt.has_first) graph.nodes[excerpt.begin].gap = old.graph.nodes[excerpt.begin].gap;
  if (!excerpt.has_last) graph[Graph::root].closing = excerpt.again[Graph::root].closing;
  return stretch;
}

void locate_as(Graph& graph, const Graph& like) {
  for (std::size_t k = 0; k < graph.nodes.size(); ++k) place_as(graph.nodes[k], like.nodes[k], 0);
}

}  // namespace toco::syntax
