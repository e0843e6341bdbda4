// Tries a change on a copy of the project, and compares what the compiler says before and after.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "graph-editor/edit/inlets.h"
#include "graph-editor/edit/placing.h"
#include "graph-editor/model/forms.h"

namespace toco::editor {
namespace edit {
namespace {

using namespace graph;

constexpr std::size_t most_offers = 4;
constexpr std::size_t most_fields = 8;
/// All the looks at the types that one `vet` takes expand no more nodes than this, roughly.
constexpr std::size_t total_budget = 3 * survey_budget;
/// From a card to the conversion that feeds it.
constexpr Point to_the_left{-180, 20};

bool is_mismatch(DiagCode code) {
  using enum DiagCode;
  return code == TypeMismatch || code == Cycle || code == Recursion || code == NotAFunction ||
         code == NotAValue || code == LiteralRange || code == InexactQuotient || code == CanBeAbsent ||
         code == PresenceVaries || code == NotConstant || code == UnknownField || code == LocalLeak ||
         code == StateInLoop;
}

std::string as_sentence(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text + ".";
}

/// Whether `Let`s and operations that need all their operands lead from a node back to it. The compiler would
/// stop at a hole on the way.
bool has_plain_cycle(const Graph& graph) {
  const auto needs_inputs = [&](const Node& node) {
    if (node.kind == NodeKind::Call) {
      const Node& callee = graph[node.inputs[0].from];
      return callee.kind == NodeKind::Name && find_builtin(callee.name, false);
    }
    return node.kind == NodeKind::Let || (!is_member(node.kind) && node.kind < NodeKind::Block);
  };
  std::vector<std::size_t> users(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    if (!needs_inputs(node)) continue;
    for (const Wire& wire : node.inputs) ++users[slot(wire.from)];
  }
  std::vector<std::size_t> free;
  for (std::size_t k = 0; k < users.size(); ++k) {
    if (users[k] == 0) free.push_back(k);
  }
  for (std::size_t done = 0; done < free.size(); ++done) {
    const Node& node = graph.nodes[free[done]];
    if (!needs_inputs(node)) continue;
    for (const Wire& wire : node.inputs) {
      if (--users[slot(wire.from)] == 0) free.push_back(slot(wire.from));
    }
  }
  return free.size() < users.size();
}

struct Conversion {
  std::string title;
  std::string text;   ///< For `AddText`; or if it is empty,
  std::string field;  ///< the part to connect.
  bool numeric = false;
};

std::string zero_of(const Type& type) {
  if (type.kind == TypeKind::Bool) return "false";
  if (type.is_number()) return "0";
  if (type.kind == TypeKind::Text) return "\"\"";
  if (type.kind == TypeKind::Array) return "[]";
  if (type.kind == TypeKind::Enum || type.leaves.size() > most_fields) return "?";
  std::string fields;
  for (const Field& field : type.fields)
    fields += fmt::format("{}{}: {}", fields.empty() ? "" : ", ", field.name, zero_of(*field.type));
  return "{" + fields + "}";
}

std::vector<Conversion> conversions_of(const Type& type) {
  std::vector<Conversion> all;
  if (type.is_scalar() || type.kind == TypeKind::Record) {
    for (const char* name : {"f32", "i32", "f64", "u32", "u8", "i64", "u64"})
      all.push_back({fmt::format("Convert to {}", name), fmt::format("{}(?)", name), "", true});
  }
  if (type.is_number()) {
    all.push_back({"Test that it is not 0", "? != 0"});
    const bool is_float = type.kind >= TypeKind::F32;
    all.push_back({"Use it for both x and y", is_float ? "vec2(_part, _part)" : "ivec2(_part, _part)"});
  }
  for (std::size_t k = 0; k < std::min(type.fields.size(), most_fields); ++k)
    all.push_back({fmt::format("Take its `{}`", type.fields[k].name), "", type.fields[k].name});
  if (type.kind == TypeKind::Array) {
    all.push_back({"Take its length", "len(?)"});
    if (type.rank == 1) all.push_back({"Take its first item", "?[0]"});
  }
  if (type.kind != TypeKind::Text) all.push_back({"Convert to text", "text(?)"});
  all.push_back({"Put it in an array", "[?]"});
  return all;
}

/// For a number that is wired to a vector of literals: that vector, with the wire for one of its parts.
std::vector<Conversion> parts_of_vector(const Graph& graph, NodeIndex vector, const Type& type) {
  const std::vector<forms::Number> numbers = forms::vector(graph, vector);
  if (!type.is_number() || numbers.empty() || graph[vector].kind != NodeKind::Call) return {};
  const std::string& constructor = graph[graph[vector].inputs[0].from].name;
  const bool of_floats = constructor.starts_with("vec");
  const std::string part = of_floats ? "f32" : "i32";
  std::vector<Conversion> all;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    std::vector<std::string> parts;
    parts.reserve(numbers.size());
    for (const forms::Number& number : numbers)
      parts.push_back((number.value < 0 ? "-" : "") + graph[number.literal].text);
    parts[k] = to_string(type) == part ? "?" : part + "(?)";
    all.push_back({fmt::format("Use it for {}", "xyzw"[k]),
                   fmt::format("{}({})", constructor, fmt::join(parts, ", "))});
  }
  return all;
}

class Vetting {
 public:
  Vetting(const Project& project, const Change& change) : project_(project), change_(change) {}

  std::optional<Refusal> run() {
    Project after = project_;
    if (Outcome outcome = try_out(after, change_); outcome.refusal) return std::move(outcome.refusal);
    const ModuleId module = change_.canvas.module;
    if (has_plain_cycle(after[module].graph) && !has_plain_cycle(project_[module].graph))
      return Refusal{
          "This wire would make a value depend on itself. A loop has to pass through a state's `next`.",
          {anyway()}};
    Diagnostics diagnostics;
    before_ = survey(project_, diagnostics, survey_budget);
    if (before_.cut_short) return std::nullopt;
    for (const Diagnostic& each : diagnostics) known_.insert(key_of(project_, each));
    const std::optional<Diagnostic> fault = find_fault(change_);
    if (!fault) return std::nullopt;
    Refusal refusal{as_sentence(fault->message), offers()};
    refusal.offers.push_back(anyway());
    return refusal;
  }

 private:
  using Key = std::tuple<DiagCode, ModuleId, StableId>;

  static Key key_of(const Project& project, const Diagnostic& diagnostic) {
    const Place& place = diagnostic.place;
    return {diagnostic.code, place.module, project[place.module].graph[place.node.value_or(Graph::root)].id};
  }

  [[nodiscard]] Change anyway() const { return {"Connect anyway", change_.canvas, change_.commands}; }

  /// The first mismatch that is new. A change that is refused, or that there is no time for, counts as
  /// `unknown`.
  std::optional<Diagnostic> try_change(const Change& change, std::optional<Diagnostic> unknown) {
    Project after = project_;
    if (spent_ > total_budget || try_out(after, change).refusal) return unknown;
    Diagnostics diagnostics;
    const Survey result = survey(after, diagnostics, survey_budget);
    // A wire stands for more work than one expanded node, since the project is also copied and edited.
    constexpr std::size_t work_per_wire = 8;
    spent_ += result.cut_short ? survey_budget : work_per_wire * result.wires.size();
    if (result.cut_short) return unknown;
    for (Diagnostic& each : diagnostics) {
      if (is_mismatch(each.code) && !known_.contains(key_of(after, each))) return std::move(each);
    }
    return std::nullopt;
  }

  [[nodiscard]] const Connect* wire() const {
    for (const Command& command : change_.commands) {
      if (const auto* connect = std::get_if<Connect>(&command)) return connect;
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<NodeIndex> index_of(StableId id) const {
    const std::vector<Node>& nodes = project_[change_.canvas.module].graph.nodes;
    const auto found = std::ranges::find(nodes, id, &Node::id);
    return found == nodes.end() ? std::nullopt : std::optional(static_cast<NodeIndex>(found - nodes.begin()));
  }

  /// If the wire goes to an operator whose other operand is a hole, that inlet.
  [[nodiscard]] std::optional<Inlet> open_operand() const {
    const Connect* connect = wire();
    const auto index = connect != nullptr && connect->to.kind == Inlet::Kind::Input
                           ? index_of(connect->to.node)
                           : std::nullopt;
    if (!index) return std::nullopt;
    const Graph& graph = project_[change_.canvas.module].graph;
    const Node& node = graph[*index];
    if (node.kind != NodeKind::Operator || node.inputs.size() != 2) return std::nullopt;
    const int other = connect->to.index == 0 ? 1 : 0;
    if (graph[node.inputs[static_cast<std::size_t>(other)].from].kind != NodeKind::Hole) return std::nullopt;
    return Inlet{Inlet::Kind::Input, node.id, other};
  }

  /// An operator with a hole is not checked, so this fills the hole: the wire is wrong if it is with every
  /// filling.
  std::optional<Diagnostic> find_fault(const Change& change, const std::optional<Diagnostic>& unknown = {}) {
    std::optional<Diagnostic> fault = try_change(change, unknown);
    const std::optional<Inlet> hole = open_operand();
    if (fault || !hole) return fault;
    for (const Command& filling : {Command(SetValue{*hole, "1"}), Command(SetValue{*hole, "true"}),
                                   Command(Connect{wire()->from, *hole})}) {
      Change filled = change;
      filled.commands.push_back(filling);
      std::optional<Diagnostic> found = try_change(filled, unknown);
      // A fault further on may be the filling's.
      if (!found || (!unknown && !is_at(*hole, filled, *found))) return std::nullopt;
      if (!fault) fault = std::move(found);
    }
    return fault;
  }

  [[nodiscard]] bool is_at(const Inlet& inlet, const Change& change, const Diagnostic& fault) const {
    Project after = project_;
    if (try_out(after, change).refusal || fault.place.module != change.canvas.module || !fault.place.node)
      return false;
    const Graph& graph = after[fault.place.module].graph;
    const auto node = std::ranges::find(graph.nodes, inlet.node, &Node::id);
    return node != graph.nodes.end() &&
           (graph[*fault.place.node].id == inlet.node ||
            std::ranges::count(node->inputs, *fault.place.node, &Wire::from) > 0);
  }

  [[nodiscard]] std::optional<WireFact> fact_of(const Outlet& outlet) const {
    const WireFact* whole = before_.find({change_.canvas.module, outlet.node});
    if (whole == nullptr) return std::nullopt;
    WireFact fact = *whole;
    for (std::size_t start = 0; start < outlet.field.size();) {
      const std::string name = outlet.field.substr(start, outlet.field.find('.', start) - start);
      const auto out = std::ranges::find(fact.outs, name, &WireFact::Out::name);
      const Field* field = fact.type != nullptr ? fact.type->find(name) : nullptr;
      if (out == fact.outs.end() && field == nullptr) return std::nullopt;
      if (out != fact.outs.end()) {
        fact = WireFact(out->fact);
      } else {
        const Type* type = field->type != nullptr ? field->type : before_.types->scalar(Scalar::Bool);
        fact = {.type = type, .can_be_absent = fact.can_be_absent || fact.type->kind == TypeKind::Enum};
      }
      start += name.size() + 1;
    }
    return fact.type != nullptr ? std::optional(fact) : std::nullopt;
  }

  [[nodiscard]] std::vector<Conversion> parts_for(const Connect& connect, const Type& type) const {
    const Progress progress{change_.canvas};
    Edit edit(project_, progress);
    const Ends ends = find_ends(edit, connect.to);
    if (ends.empty()) return {};
    return parts_of_vector(edit.draft().graph(), edit.draft().at(ends.front()), type);
  }

  /// A new card on the wire, beside its target.
  [[nodiscard]] AddText card_on(const Connect& connect) const {
    const Progress progress{change_.canvas};
    Edit edit(project_, progress);
    Draft& draft = edit.draft();
    const End end = open_ends(edit, connect.to).front();
    NodeIndex room = draft.room_at(end);
    NodeIndex card = draft.head_of(end.node);
    if (draft[card].kind == NodeKind::Next) card = draft.at({card, 1});
    std::optional<Point> at = draft.position(card);
    if (card == room || draft[card].kind == NodeKind::Return) at = draft.placement(room).result;
    const Point source = draft.position(edit.card(connect.from.node)).value_or(Point{});
    return {draft[room].id, "", at ? *at + to_the_left : source - to_the_left, connect.from, connect.to};
  }

  [[nodiscard]] Change with(const Conversion& conversion, AddText card) const {
    Change change{conversion.title, change_.canvas, change_.commands};
    Command& command = *std::ranges::find_if(
        change.commands, [](const Command& each) { return std::holds_alternative<Connect>(each); });
    if (conversion.text.empty()) {
      std::string& field = std::get<Connect>(command).from.field;
      field += (field.empty() ? "" : ".") + conversion.field;
    } else {
      card.text = conversion.text;
      command = std::move(card);
    }
    return change;
  }

  std::vector<Change> offers() {
    const Connect* connect = wire();
    const std::optional<WireFact> fact = connect != nullptr ? fact_of(connect->from) : std::nullopt;
    if (!fact) return {};
    std::vector<Conversion> conversions = conversions_of(*fact->type);
    if (fact->can_be_absent) {
      const std::string zero = zero_of(*fact->type);
      conversions.insert(conversions.begin(),
                         {{fmt::format("Use {} while it is absent", zero), "? else " + zero},
                          {"Test that it is present", "present(?)"}});
      if (zero.find('?') != std::string::npos) conversions.erase(conversions.begin());
    }
    AddText card;
    try {
      card = card_on(*connect);
      const std::vector<Conversion> parts = parts_for(*connect, *fact->type);
      conversions.insert(conversions.begin(), parts.begin(), parts.end());
    } catch (const Refused&) {
      return {};  // The wire needs what an earlier command of the change makes.
    }
    std::vector<Change> found;
    bool has_numeric = false;
    for (const Conversion& conversion : conversions) {
      if (found.size() == most_offers || (conversion.numeric && has_numeric)) continue;
      Change change = with(conversion, card);
      if (find_fault(change, Diagnostic{})) continue;
      found.push_back(std::move(change));
      has_numeric = has_numeric || conversion.numeric;
    }
    return found;
  }

  const Project& project_;
  const Change& change_;
  Survey before_;
  std::set<Key> known_;
  std::size_t spent_ = 0;
};

}  // namespace
}  // namespace edit

std::optional<Refusal> vet(const Project& project, const Change& change) {
  return edit::Vetting(project, change).run();
}

}  // namespace toco::editor
