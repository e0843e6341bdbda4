#include "compiler/text/closing_section.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/graph/placement_list.h"
#include "compiler/graph/walk.h"
#include "compiler/text/parse.h"

namespace toco::syntax {
namespace {

using namespace graph;

constexpr std::string_view heading = "#@ toco graph 1: ids and layout, kept by the editor";
constexpr std::string_view line_start = "#@ ";

std::uint64_t mix(std::uint64_t seed, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

StableId derive(StableId around, std::string_view key) {
  return StableId{mix(static_cast<std::uint64_t>(around), key)};
}

/// Its kind, and what tells it from the others of that kind in one definition.
std::string key_of(const Graph& graph, const Node& node) {
  std::string key(name_of(node.kind));
  key += ':';
  if (node.kind == NodeKind::Operator) return key += info(node.op).spelling;
  if (node.kind == NodeKind::Call) return key += written_name(graph[node.inputs[0].from]);
  if (node.kind == NodeKind::Next) return key += written_name(graph[node.inputs[1].from]);
  if (node.kind != NodeKind::Test) return key += written_name(node);
  std::string name = node.text;
  std::ranges::replace_if(name, [](char c) { return c <= ' ' || c > '~'; }, '_');
  return key += name;
}

struct Keyed {
  NodeIndex node;
  std::string key;
};

/// Tells the later parts that have one key from the first.
void number_namesakes(std::vector<Keyed>& parts) {
  const auto number = [](Keyed& part, std::size_t earlier) {
    if (earlier > 0) part.key.append(1, '~').append(std::to_string(earlier));
  };
  // Most definitions have a handful of parts, for which a table costs more than it saves.
  constexpr std::size_t few = 32;
  if (parts.size() <= few) {
    for (std::size_t k = parts.size(); k-- > 1;)
      number(parts[k], std::ranges::count(std::span(parts).first(k), parts[k].key, &Keyed::key));
    return;
  }
  std::unordered_map<std::string, std::size_t> counts;
  for (Keyed& part : parts) number(part, counts[part.key]++);
}

/// The nodes whose nearest enclosing definition this is, in preorder.
std::vector<Keyed> parts_of(const Graph& graph, NodeIndex definition) {
  std::vector<Keyed> parts;
  std::vector<NodeIndex> pending;
  constexpr std::size_t usual = 8;
  parts.reserve(usual);
  pending.reserve(usual);
  const auto expand = [&](NodeIndex index) {
    const std::ptrdiff_t before = std::ssize(pending);
    for_each_child(graph, graph[index], [&](NodeIndex child) { pending.push_back(child); });
    std::reverse(pending.begin() + before, pending.end());
  };
  expand(definition);
  while (!pending.empty()) {
    const NodeIndex index = pending.back();
    pending.pop_back();
    const Node& node = graph[index];
    parts.push_back({index, key_of(graph, node)});
    if (!is_member(node.kind)) expand(index);
  }
  number_namesakes(parts);
  return parts;
}

/// For each node, a hash of all that it owns which no renaming of definitions changes. Each is found when it
/// is first asked for.
class Sums {
 public:
  explicit Sums(const Graph& graph) : graph_(graph) {}

  std::uint32_t of(NodeIndex top) {
    sums_.resize(graph_.nodes.size());
    if (const std::optional<std::uint32_t> known = sums_[slot(top)]) return *known;
    const std::vector<NodeIndex> order = preorder(graph_, top);
    std::uint32_t sum = 0;
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
      const std::optional<std::uint32_t> known = sums_[slot(*index)];
      sums_[slot(*index)] = sum = known ? *known : add_up(graph_[*index]);
    }
    return sum;
  }

 private:
  std::uint32_t add_up(const Node& node) {
    const auto add_number = [&](std::uint64_t number) {
      form_.append(1, ' ').append(fmt::format_int(number).c_str());
    };
    form_ = name_of(node.kind);
    add_number(node.number);
    if (node.kind == NodeKind::Operator) form_ += info(node.op).spelling;
    if (!is_member(node.kind)) form_.append(node.name).append(1, node.flag ? '+' : '-').append(node.text);
    for_each_child(graph_, node, [&](NodeIndex child) { add_number(sums_[slot(child)].value_or(0)); });
    return static_cast<std::uint32_t>(mix(0, form_));
  }

  const Graph& graph_;
  std::vector<std::optional<std::uint32_t>> sums_;
  std::string form_;
};

/// Reads numbers that commas separate, which must be all of `text`.
template <class Number>
bool read_numbers(std::string_view text, std::initializer_list<Number*> numbers, int base = 10) {
  bool first = true;
  for (Number* number : numbers) {
    if (!std::exchange(first, false)) {
      if (!text.starts_with(',')) return false;
      text.remove_prefix(1);
    }
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *number, base);
    if (error != std::errc{}) return false;
    text.remove_prefix(end - text.data());
  }
  return text.empty();
}

std::optional<SectionEntry> read_entry(std::string_view line) {
  SectionEntry entry;
  bool says_something = false;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find(' '));
    line.remove_prefix(std::min(line.size(), word.size() + 1));
    const std::string_view value = word.substr(word.find('=') + 1);
    bool read = true;
    if (word.starts_with("id=")) {
      std::uint64_t id = 0;
      read = read_numbers(value, {&id}, 16);
      entry.id = StableId{id};
    } else if (word.starts_with("sum=")) {
      read = read_numbers(value, {&entry.sum.emplace()}, 16);
    } else if (word.starts_with("at=")) {
      Point& position = entry.placement.position.emplace();
      read = read_numbers(value, {&position.x, &position.y});
    } else if (word.starts_with("result=")) {
      Point& result = entry.placement.result.emplace();
      read = read_numbers(value, {&result.x, &result.y});
    } else if (word.starts_with("named=") || word.starts_with("wired=")) {
      std::uint64_t id = 0;
      read = read_numbers(value, {&id}, 16);
      entry.placement.references[StableId{id}] = word.starts_with("named=");
    } else if (word == "bypassed") {
      entry.placement.bypassed = true;
    } else if (word.starts_with("frame=")) {
      Frame& frame = entry.placement.frames.emplace_back();
      read = read_numbers(value, {&frame.position.x, &frame.position.y, &frame.size.x, &frame.size.y}) &&
             line.size() >= 2 && line.front() == '"' && line.back() == '"';
      if (read) frame.title = unescape(line.substr(1, line.size() - 2));
      line = {};
    } else if (word.find(':') != std::string_view::npos && !says_something) {
      entry.address.emplace_back(word);
      continue;
    } else {
      read = false;
    }
    if (!read) return std::nullopt;
    says_something = true;
  }
  if (!says_something || entry.address.size() > 2 * std::size_t{max_nesting}) return std::nullopt;
  return entry;
}

/// The entries of one address, merged, and those of the addresses below it.
struct Record {
  SectionEntry entry;
  std::map<std::string, std::size_t, std::less<>> below;
};

class IdAssigner {
 public:
  IdAssigner(Graph& graph, const std::vector<SectionEntry>& section)
      : graph_(graph), records_(1), sums_(graph) {
    for (const SectionEntry& entry : section) file(entry);
    taken_.reserve(graph.nodes.size());
  }

  void run() {
    give(Graph::root, StableId{}, &records_[0]);
    assign_parts(Graph::root, &records_[0]);
    placements_.move_into(graph_);
  }

 private:
  void file(const SectionEntry& entry) {
    std::size_t at = 0;
    for (const std::string& key : entry.address) {
      at = records_[at].below.emplace(key, records_.size()).first->second;
      if (at == records_.size()) records_.emplace_back();
    }
    SectionEntry& merged = records_[at].entry;
    if (entry.id && !merged.id && reserved_.insert(*entry.id).second) merged.id = entry.id;
    if (entry.sum) merged.sum = entry.sum;
    if (entry.placement.position) merged.placement.position = entry.placement.position;
    if (entry.placement.result) merged.placement.result = entry.placement.result;
    for (const auto& [id, by_name] : entry.placement.references) merged.placement.references[id] = by_name;
    merged.placement.bypassed |= entry.placement.bypassed;
    for (const Frame& frame : entry.placement.frames) merged.placement.frames.push_back(frame);
  }

  void give(NodeIndex node, StableId derived, const Record* record) {
    StableId id = derived;
    if (record != nullptr && record->entry.id && !taken_.contains(*record->entry.id)) {
      id = *record->entry.id;
    } else {
      // A renamed node may have kept the id that this one's name gives.
      while (reserved_.contains(id) || taken_.contains(id)) id = derive(id, "again");
    }
    taken_.insert(id);
    graph_[node].id = id;
    if (record != nullptr && record->entry.placement != Placement{})
      placements_.add(id, record->entry.placement);
  }

  /// Finds each part's record by its key, or else by its sum; it then takes over the old key.
  std::vector<const Record*> match(std::vector<Keyed>& parts, const Record* around) {
    std::vector<const Record*> matches(parts.size());
    if (around == nullptr || around->below.empty()) return matches;
    auto left = around->below;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (const auto found = left.extract(parts[i].key)) matches[i] = &records_[found.mapped()];
    }
    std::multimap<std::uint32_t, std::pair<std::string, std::size_t>> by_sum;
    for (const auto& [key, index] : left) {
      if (const auto sum = records_[index].entry.sum) by_sum.emplace(*sum, std::pair(key, index));
    }
    for (std::size_t i = 0; i < parts.size() && !by_sum.empty(); ++i) {
      if (matches[i] != nullptr) continue;
      const std::uint32_t sum = sums_.of(parts[i].node);
      const auto found = by_sum.lower_bound(sum);
      if (found == by_sum.end() || found->first != sum) continue;
      parts[i].key = found->second.first;
      matches[i] = &records_[found->second.second];
      by_sum.erase(found);
    }
    return matches;
  }

  void assign_parts(NodeIndex definition, const Record* record) {
    std::vector<Keyed> parts = parts_of(graph_, definition);
    const std::vector<const Record*> matches = match(parts, record);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      give(parts[i].node, derive(graph_[definition].id, parts[i].key), matches[i]);
      if (is_member(graph_[parts[i].node].kind)) assign_parts(parts[i].node, matches[i]);
    }
  }

  Graph& graph_;
  std::vector<Record> records_;  ///< The first is the module's.
  Sums sums_;
  PlacementList placements_;
  std::unordered_set<StableId> reserved_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_set<StableId> taken_{&memory_};
};

class SectionWriter {
 public:
  SectionWriter(const Graph& graph, bool every_definition)
      : graph_(graph), every_definition_(every_definition), sums_(graph) {
    placements_.reserve(graph.placements.size());
    for (const auto& [id, placement] : graph.placements) placements_.emplace(id, &placement);
  }

  /// The section, with what `known` gives for a top-level item's place and key, if anything, as its lines.
  template <class Known>
  std::string section(const Known& known) {
    std::string all = lines(Graph::root, StableId{}, "");
    const std::vector<Keyed> items = parts_of(graph_, Graph::root);
    for (std::size_t k = 0; k < items.size(); ++k) {
      const std::optional<std::string_view> kept = known(k, items[k].key);
      if (kept) all += *kept;
      if (!kept)
        all += lines(items[k].node, derive(graph_[Graph::root].id, items[k].key), items[k].key + " ");
    }
    return all.empty() ? "" : fmt::format("{}\n{}", heading, all);
  }

 private:
  /// The lines of a node and, if it is a definition in the module, of its parts. `address` is empty or ends
  /// in a space.
  std::string lines(NodeIndex index, StableId derived, const std::string& address) {
    const Node& node = graph_[index];
    std::string facts;
    std::string further;
    if (node.id != derived) facts += fmt::format(" id={:016x}", static_cast<std::uint64_t>(node.id));
    if (const auto found = placements_.find(node.id); found != placements_.end()) {
      const Placement& placement = *found->second;
      if (placement.position) facts += fmt::format(" at={},{}", placement.position->x, placement.position->y);
      if (placement.result) facts += fmt::format(" result={},{}", placement.result->x, placement.result->y);
      if (placement.bypassed) facts += " bypassed";
      for (const auto& [id, by_name] : placement.references)
        facts += fmt::format(" {}={:016x}", by_name ? "named" : "wired", static_cast<std::uint64_t>(id));
      for (const Frame& frame : placement.frames) {
        further += fmt::format("{}{}frame={},{},{},{} \"{}\"\n", line_start, address, frame.position.x,
                               frame.position.y, frame.size.x, frame.size.y, escape(frame.title));
      }
    }
    if (is_member(node.kind) && index != Graph::root) {
      for (const Keyed& part : parts_of(graph_, index)) {
        const Node& own = graph_[part.node];
        const StableId id = derive(node.id, part.key);
        if (is_member(own.kind) || own.id != id || placements_.contains(own.id))
          further += lines(part.node, id, address + part.key + " ");
      }
      if (every_definition_ || !facts.empty() || !further.empty())
        facts += fmt::format(" sum={:08x}", sums_.of(index));
    }
    return facts.empty() ? further : fmt::format("{}{}{}\n{}", line_start, address, facts.substr(1), further);
  }

  const Graph& graph_;
  bool every_definition_;
  Sums sums_;
  /// Every node is looked up, which is several times slower in the graph's own map.
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<StableId, const Placement*> placements_{&memory_};
};

}  // namespace

std::vector<SectionEntry> take_closing_section(std::vector<Comment>& comments) {
  std::vector<SectionEntry> entries;
  bool started = false;
  for (Comment& comment : comments) {
    if (comment.text == heading) {
      started = true;
      comment.text = {};
    } else if (started && comment.own_line && comment.text.starts_with(line_start)) {
      if (std::optional<SectionEntry> entry = read_entry(comment.text.substr(line_start.size()))) {
        entries.push_back(std::move(*entry));
        comment.text = {};
      }
    }
  }
  return entries;
}

void assign_ids(Graph& graph, const std::vector<SectionEntry>& section) { IdAssigner(graph, section).run(); }

void derive_ids(Graph& graph, const std::vector<bool>& lacks_id) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<StableId> taken(&memory);
  taken.reserve(graph.nodes.size());
  const std::vector<NodeIndex> order = preorder(graph);
  for (const NodeIndex index : order) {
    if (!lacks_id[slot(index)]) taken.insert(graph[index].id);
  }
  // For an expression this says the same of what it owns, which its definition then takes over.
  std::vector<bool> has_lacking_parts(graph.nodes.size());
  for (auto index = order.rbegin(); index != order.rend(); ++index) {
    for_each_child(graph, graph[*index], [&](NodeIndex child) {
      if (lacks_id[slot(child)] || (!is_member(graph[child].kind) && has_lacking_parts[slot(child)]))
        has_lacking_parts[slot(*index)] = true;
    });
  }
  for (const NodeIndex definition : order) {
    if (!has_lacking_parts[slot(definition)] || !is_member(graph[definition].kind)) continue;
    for (const Keyed& part : parts_of(graph, definition)) {
      if (!lacks_id[slot(part.node)]) continue;
      StableId id = derive(graph[definition].id, part.key);
      while (!taken.insert(id).second) id = derive(id, "again");
      graph[part.node].id = id;
    }
  }
}

std::string closing_section(const Graph& graph, bool every_definition) {
  return SectionWriter(graph, every_definition).section([](std::size_t, const std::string&) {
    return std::nullopt;
  });
}

std::string closing_section_after(const Graph& old, std::string_view old_section, const Graph& graph,
                                  Stretch changed) {
  // The lines of one item stand together, and start with its key.
  std::unordered_map<std::string_view, std::string_view> by_key;
  while (!old_section.empty()) {
    const std::string_view line =
        old_section.substr(0, std::min(old_section.find('\n'), old_section.size() - 1) + 1);
    old_section.remove_prefix(line.size());
    const std::string_view words = line.substr(line_start.size());
    std::string_view& lines = by_key.try_emplace(words.substr(0, words.find(' ')), line).first->second;
    lines = {lines.data(), line.data() + line.size()};
  }
  const std::vector<Keyed> old_items = parts_of(old, Graph::root);
  const std::size_t count = graph[Graph::root].members.size();
  return SectionWriter(graph, false)
      .section([&](std::size_t k, const std::string& key) -> std::optional<std::string_view> {
        const bool outside = k < changed.before || k >= count - changed.after;
        if (!outside || old_items[k < changed.before ? k : k + old_items.size() - count].key != key)
          return std::nullopt;
        const auto found = by_key.find(key);
        return found != by_key.end() ? found->second : "";
      });
}

std::pair<std::string_view, std::string_view> split_at_section(std::string_view text) {
  const std::string opening = fmt::format("\n\n{}\n", heading);
  if (text.starts_with(opening.substr(2))) return {"", text};
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return {text, ""};
  return {text.substr(0, start + 1), text.substr(start + 2)};
}

}  // namespace toco::syntax
