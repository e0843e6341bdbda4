#include "compiler/versions/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/libraries/library.h"
#include "compiler/versions/align.h"
#include "compiler/versions/match.h"
#include "compiler/versions/sketch.h"

namespace toco::versions {
namespace {

using Kind = Difference::Kind;

std::string arrow(std::string_view before, std::string_view after) {
  return fmt::format("{} → {}", before, after);
}

std::string position_text(const std::optional<graph::Point>& at) {
  return at ? fmt::format("{},{}", at->x, at->y) : "unplaced";
}

std::vector<std::string_view> comments_of(const Node& node) {
  std::vector<std::string_view> comments;
  const auto add = [&](const graph::Gap& gap) {
    for (const std::string& line : gap.lines) {
      if (!line.empty()) comments.emplace_back(line);
    }
  };
  add(node.gap);
  for_each_wire(node, [&](const Wire& wire) { add(wire.gap); });
  add(node.closing);
  return comments;
}

class Differ {
 public:
  Differ(const Graph& before, const Graph& after)
      : before_(before), after_(after), pairs_(match(before_, after_)) {}

  std::vector<Difference> run() && {
    for (const Node& node : before_.graph().nodes) {
      for (const std::string_view line : comments_of(node)) ++spare_comments_[line];
    }
    for (const Node& node : after_.graph().nodes) {
      for (const std::string_view line : comments_of(node)) --spare_comments_[line];
    }
    for (std::size_t k = 0; k < pairs_.older.size(); ++k) {
      new_ = node_at(k);
      if (const std::optional<NodeIndex> old_node = pairs_.old_of(new_)) {
        old_ = *old_node;
        compare();
      } else if (is_member(after_[new_].kind) && pairs_.old_of(after_.parent(new_))) {
        old_ = *pairs_.old_of(after_.parent(new_));
        note(Kind::Added, member_text(after_, new_), after_.parent(new_)).added = new_nodes(new_);
      }
    }
    return std::move(found_);
  }

 private:
  /// For the pair at hand. The heading is that of the statement around `within`.
  Difference& note(Kind kind, std::string what, std::optional<NodeIndex> within = {}) {
    return found_.emplace_back(Difference{.kind = kind,
                                          .place = after_.title(within.value_or(new_)),
                                          .what = std::move(what),
                                          .node = after_[new_].id,
                                          .old_statements = before_.statements_down_to(old_),
                                          .new_statements = after_.statements_down_to(new_)});
  }

  static std::string member_text(const Tree& tree, NodeIndex member) {
    const NodeKind kind = tree[member].kind;
    return is_statement(kind) ? snippet(tree, member)
                              : fmt::format("{} {}", name_of(kind), snippet(tree, member));
  }

  static std::string source_text(const Tree& tree, const Wire& wire) {
    const Node& source = tree[wire.from];
    return (wire.label.empty() ? "" : wire.label + ": ") +
           (is_member(source.kind) ? written_name(source) : snippet(tree, wire.from));
  }

  [[nodiscard]] std::vector<graph::StableId> new_nodes(NodeIndex top) const {
    std::vector<graph::StableId> ids;
    for (std::size_t k = slot(top); k < slot(top) + after_.size(top); ++k) {
      if (!pairs_.older[k]) ids.push_back(after_[node_at(k)].id);
    }
    return ids;
  }

  void compare() {
    const Node& one = before_[old_];
    const Node& two = after_[new_];
    const bool member = is_member(two.kind);
    const bool titled = two.kind == NodeKind::Test || two.kind == NodeKind::Let;
    if (member && (one.name != two.name || (two.kind == NodeKind::Test && one.text != two.text))) {
      const std::string names = arrow(name_of(before_.graph(), old_), name_of(after_.graph(), new_));
      note(Kind::Renamed, fmt::format("{} {}", name_of(two.kind), names), after_.parent(new_));
    }
    // Whether a call is written with `|>` is layout.
    if (one.op != two.op || one.number != two.number ||
        (one.flag != two.flag && two.kind != NodeKind::Call) || (!titled && one.text != two.text) ||
        (!member && one.name != two.name)) {
      note(Kind::Changed, arrow(snippet(before_, old_), snippet(after_, new_)));
    }
    compare_members(one.members, two.members);
    const auto listed = [](const Node& typed) {
      return typed.type ? std::vector{*typed.type} : std::vector<Wire>{};
    };
    compare_wires(listed(one), listed(two), "the type ");
    compare_wires(one.inputs, two.inputs, "");
    compare_comments(one, two);
    compare_placements(placement_of(before_.graph(), old_), placement_of(after_.graph(), new_));
  }

  void compare_members(const std::vector<NodeIndex>& olds, const std::vector<NodeIndex>& news) {
    std::vector<NodeIndex> order;
    for (const NodeIndex member : olds) {
      const std::optional<NodeIndex> now = pairs_.new_of(member);
      if (now && after_.parent(*now) == new_) {
        order.push_back(*now);
      } else if (now) {
        note(Kind::Rewired,
             fmt::format("{} is now in {}", name_of(before_.graph(), member), scope_title(*now)));
      } else {
        Difference& removed = note(Kind::Removed, member_text(before_, member));
        removed.old_statements = before_.statements_down_to(member);
        removed.old_position = placement_of(before_.graph(), member).position;
      }
    }
    if (std::ranges::is_sorted(order)) return;
    const NodeKind kind = after_[news[0]].kind;
    if (is_statement(kind)) {
      note(Kind::Moved, "the order of definitions");
    } else {
      note(Kind::Changed, fmt::format("the order of the {}s", name_of(kind)));
    }
  }

  [[nodiscard]] std::string scope_title(NodeIndex member) const {
    const std::string title = after_.title(after_.parent(member));
    return title.empty() ? "the module" : title;
  }

  void compare_wires(const std::vector<Wire>& olds, const std::vector<Wire>& news, const std::string& lead) {
    const Alignment pairs =
        align_wires(olds, news, [&](NodeIndex a, NodeIndex b) { return pairs_.new_of(a) == b; });
    std::size_t next = 0;
    const auto add_up_to = [&](std::size_t end) {
      for (; next < end; ++next)
        note(Kind::Added, lead + source_text(after_, news[next])).added = owned_new(news[next]);
    };
    for (std::size_t k = 0; k < olds.size(); ++k) {
      if (const std::optional<std::size_t> to = pairs[k]) {
        add_up_to(*to);
        compare_wire(olds[k], news[next++], lead);
      } else {
        note(Kind::Removed, lead + source_text(before_, olds[k]));
      }
    }
    add_up_to(news.size());
  }

  [[nodiscard]] std::vector<graph::StableId> owned_new(const Wire& wire) const {
    return is_member(after_[wire.from].kind) ? std::vector<graph::StableId>{} : new_nodes(wire.from);
  }

  void compare_wire(const Wire& one, const Wire& two, const std::string& lead) {
    const std::optional<NodeIndex> now = pairs_.new_of(one.from);
    if (now == two.from) {
      if (one.label == two.label) return;
      const bool renamed =
          !one.label.empty() && !two.label.empty() && after_[new_].kind != NodeKind::Template;
      note(
          renamed ? Kind::Renamed : Kind::Changed,
          renamed ? arrow(one.label, two.label) : arrow(source_text(before_, one), source_text(after_, two)));
      return;
    }
    const std::optional<NodeIndex> was = pairs_.old_of(two.from);
    const auto is_plain = [](const Node& node) { return !is_member(node.kind) && node.inputs.empty(); };
    const bool old_is_owned = !is_member(before_[one.from].kind);
    const bool new_is_owned = !is_member(after_[two.from].kind);
    Kind kind = Kind::Rewired;
    if (is_plain(before_[one.from]) && is_plain(after_[two.from]) && !now && !was) kind = Kind::Changed;
    if (new_is_owned && !was && now && uses(after_, two.from, *now)) kind = Kind::Added;
    if (old_is_owned && !now && was && uses(before_, one.from, *was)) kind = Kind::Removed;
    note(kind, lead + arrow(source_text(before_, one), source_text(after_, two))).added = owned_new(two);
  }

  /// Whether a wire in the expression comes from `source`.
  static bool uses(const Tree& tree, NodeIndex top, NodeIndex source) {
    if (!is_member(tree[source].kind)) return tree.holds(top, source);
    for (std::size_t k = slot(top); k < slot(top) + tree.size(top); ++k) {
      if (std::ranges::count(tree[node_at(k)].inputs, source, &Wire::from) > 0) return true;
    }
    return false;
  }

  /// A comment belongs to what follows it, so a new neighbour can take it over. That is no change.
  void compare_comments(const Node& one, const Node& two) {
    const std::vector<std::string_view> olds = comments_of(one);
    const std::vector<std::string_view> news = comments_of(two);
    const auto first_changed = [&](const auto& lines, const auto& others) {
      return std::ranges::find_if(lines, [&](std::string_view line) {
        return spare_comments_[line] != 0 &&
               std::ranges::count(lines, line) > std::ranges::count(others, line);
      });
    };
    if (const auto added = first_changed(news, olds); added != news.end()) {
      note(Kind::Commented, std::string(*added));
    } else if (const auto gone = first_changed(olds, news); gone != olds.end()) {
      note(Kind::Commented, fmt::format("no longer {}", *gone));
    }
  }

  void compare_placements(const graph::Placement& one, const graph::Placement& two) {
    const auto subject = [&] { return is_member(after_[new_].kind) ? "" : snippet(after_, new_) + " "; };
    if (one.bypassed != two.bypassed)
      note(Kind::Changed, subject() + (two.bypassed ? "is bypassed" : "is no longer bypassed"));
    if (one.position && one.position != two.position)
      note(Kind::Moved, subject() + arrow(position_text(one.position), position_text(two.position)))
          .old_position = one.position;
    if (one.result && one.result != two.result)
      note(Kind::Moved, "the result " + arrow(position_text(one.result), position_text(two.result)));
    if (!one.position && two.position)
      note(Kind::Moved, subject() + "placed at " + position_text(two.position));
    if (one.frames != two.frames) note(Kind::Moved, "the frames");
    if (one.references != two.references) note(Kind::Moved, "which wires are shown by name");
  }

  Tree before_;
  Tree after_;
  Matching pairs_;
  NodeIndex old_{};
  NodeIndex new_{};
  std::map<std::string_view, int> spare_comments_;  ///< How many more of each line the old graph has.
  std::vector<Difference> found_;
};

Difference asset_difference(Kind kind, const std::string& path) {
  const std::optional<std::string> library = libraries::name_of_lock(path);
  return {.kind = kind, .module = library ? "libraries" : "", .what = library.value_or(path)};
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::array<std::string_view, 7> names{"added",   "removed", "rewired", "renamed",
                                                  "changed", "comment", "moved"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Difference> diff(const Graph& before, const Graph& after) {
  return same_graph(before, after) ? std::vector<Difference>{} : Differ(before, after).run();
}

std::vector<Difference> diff(const Content& before, const Content& after) {
  std::vector<Difference> all;
  for (const StoredModule& module : after.modules) {
    const StoredModule* old = before.counterpart(after, module);
    if (module.standard) {
      if (old != nullptr && !same_graph(old->graph, module.graph))
        all.push_back({.module = module.key, .what = "the copy of this standard module"});
      continue;
    }
    for (Difference& difference : diff(graph_of(old), module.graph)) {
      difference.module = module.key;
      all.push_back(std::move(difference));
    }
  }
  for (const StoredModule& module : before.modules) {
    if (!module.standard && after.counterpart(before, module) == nullptr)
      all.push_back({.kind = Kind::Removed, .module = module.key, .what = "the whole module"});
  }
  for (const auto& [path, hash] : after.assets) {
    const auto old = before.assets.find(path);
    if (old == before.assets.end() || old->second != hash)
      all.push_back(asset_difference(old == before.assets.end() ? Kind::Added : Kind::Changed, path));
  }
  for (const auto& [path, hash] : before.assets) {
    if (!after.assets.contains(path)) all.push_back(asset_difference(Kind::Removed, path));
  }
  return all;
}

}  // namespace toco::versions
