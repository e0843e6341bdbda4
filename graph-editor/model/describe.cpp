#include "graph-editor/model/describe.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/graph/walk.h"

namespace toco::editor {
namespace {

using namespace graph;
using Kind = Inlet::Kind;

/// In the order of `Op`, from `Or`.
constexpr std::string_view operator_titles[] = {
    "Or",       "And",      "Not",     "Equal",     "Not equal",  "Less than",   "At most", "Greater than",
    "At least", "Bit or",   "Bit xor", "Bit and",   "Shift left", "Shift right", "Add",     "Subtract",
    "Join",     "Multiply", "Divide",  "Remainder", "Negate",     "Bit not"};
static_assert(std::size(operator_titles) == static_cast<int>(Op::BitNot) - static_cast<int>(Op::Or) + 1);

constexpr std::size_t most_notes = 10;

class Describer {
 public:
  Describer(const Project& project, ModuleId module, const Cards::Card& card, SocketFiller& filler,
            Signatures& signatures)
      : module_(module),
        graph_(project[module].graph),
        cards_(signatures.cards(module)),
        card_(card),
        head_(graph_[card.head]),
        body_(graph_[card.body]),
        filler_(filler),
        signatures_(signatures),
        box_{.id = head_.id, .body = body_.id, .kind = card.kind} {}

  Box run() && {
    if (is_member(head_.kind) && card_.kind < CardKind::Parameters) box_.name = head_.name;
    if (card_.kind <= CardKind::Input || card_.kind == CardKind::Function) {
      box_.plugs.push_back({.outlet = {head_.id}, .look = filler_.look(card_.head)});
    }
    box_.constant = head_.kind == NodeKind::Let && cards_.is_constant(card_.head);
    if (card_.kind <= CardKind::Frame) {
      describe_expression();
    } else {
      describe_definition();
    }
    if (box_.title.empty()) box_.title = box_.operation;
    if (!box_.name.empty()) box_.subtitle = std::exchange(box_.title, box_.name);
    if (!box_.name.empty() && card_.kind == CardKind::Value) box_.subtitle = annotation(head_);
    return std::move(box_);
  }

 private:
  [[nodiscard]] std::string annotation(const Node& node) const {
    return node.type ? type_text(graph_, node.type->from) : "";
  }

  Socket& add(Socket socket) { return box_.sockets.emplace_back(std::move(socket)); }
  Socket& add_input(std::size_t index, std::string label) {
    return add(filler_.input(card_.body, index, std::move(label)));
  }
  Socket& add_empty(Inlet inlet, std::string label, std::string fallback = {}) {
    return add({.inlet = std::move(inlet), .label = std::move(label), .text = std::move(fallback)});
  }
  void add_append(std::string what) { add_empty({Kind::Append, body_.id}, std::move(what)); }

  void describe_expression() {
    switch (card_.kind) {
      case CardKind::Reroute:
        box_.operation = "Reroute";
        add_input(0, "");
        return;
      case CardKind::Formula: return formula();
      case CardKind::Operator: return single_operator();
      case CardKind::Call: return call();
      case CardKind::Select: return select();
      case CardKind::Field:
        box_.operation = "." + body_.name;
        add_input(0, "of");
        return;
      case CardKind::Index: return index();
      case CardKind::Array: return list("Array", "item");
      case CardKind::Record: return list("Record", "field");
      case CardKind::With: return list("With", "change");
      case CardKind::Template: return list("Text", "piece");
      case CardKind::Frame: return frame();
      default: return value();
    }
  }

  void describe_definition() {
    switch (card_.kind) {
      case CardKind::State: return state();
      case CardKind::Input: return input();
      case CardKind::Function: return function();
      case CardKind::Type: return type();
      case CardKind::Parameters: return parameters();
      case CardKind::Test:
        box_.operation = "Test";
        box_.name = head_.text;
        box_.notes = {head_.number == 1 ? "for one tick" : fmt::format("for {} ticks", head_.number)};
        box_.opens = {module_, head_.id};
        return;
      case CardKind::Result:
        box_.operation = "Result";
        box_.subtitle = annotation(head_);
        return result(card_.head);
      default:
        box_.operation = card_.kind == CardKind::Expect ? "Expect" : "Output";
        if (head_.kind == NodeKind::Next) box_.operation = "next " + graph_[head_.inputs[1].from].name;
        if (head_.kind == NodeKind::Return) box_.operation = "return";
        add_input(0, "value");
    }
  }

  void value() {
    box_.operation = "Value";
    if (head_.kind == NodeKind::Let) {
      add(filler_.input(card_.head, 0, ""));
      return;
    }
    const Node& user = graph_[cards_.parent_of(card_.head)];
    const auto index = std::ranges::find(user.inputs, card_.head, &Wire::from) - user.inputs.begin();
    add(filler_.filled({Kind::Input, user.id, static_cast<int>(index)}, "", card_.head, true));
  }

  void formula() {
    box_.operation = "Formula";
    const Cards::Formula formula = cards_.formula(card_.body);
    box_.formula = formula.text;
    box_.numbers = filler_.numbers(formula);
    for (const auto& [name, from] : formula.variables) {
      Inlet inlet{Kind::Variable, head_.id, 0, name};
      if (from) {
        add(filler_.filled(std::move(inlet), name, *from));
      } else {
        add_empty(std::move(inlet), name).missing = true;
      }
    }
    for (const NodeIndex hole : formula.holes) {
      const NodeIndex user = cards_.parent_of(hole);
      const auto& inputs = graph_[user].inputs;
      add(filler_.input(user, std::ranges::find(inputs, hole, &Wire::from) - inputs.begin(), "?"));
    }
  }

  void single_operator() {
    box_.operation = info(body_.op).spelling;
    box_.title = operator_titles[static_cast<int>(body_.op) - static_cast<int>(Op::Or)];
    if (body_.op > Op::Not) box_.subtitle = box_.operation;
    add_input(0, "a");
    if (body_.inputs.size() > 1) add_input(1, "b");
  }

  void call() {
    const NodeIndex callee = body_.inputs[0].from;
    const Signature signature = signatures_.of_call(body_);
    const bool wired = cards_.is_outside(callee) && graph_[callee].kind != NodeKind::Function;
    if (wired || graph_[callee].kind == NodeKind::Hole) add_input(0, "function");
    box_.operation = box_.sockets.empty() ? cards_.formula(callee).text : "Call";
    box_.opens = signature.function;
    for (const std::string& out : signature.outs) {
      box_.plugs.push_back({{head_.id, out}, out, filler_.look({module_, body_.id}, out)});
    }
    std::vector<bool> shown(body_.inputs.size());
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
      const auto& [name, fallback, node] = signature.parameters[i];
      std::size_t given = i + 1;
      if (given >= body_.inputs.size() || !body_.inputs[given].label.empty()) {
        given = std::ranges::find(body_.inputs, name, &Wire::label) - body_.inputs.begin();
      }
      if (given < body_.inputs.size()) {
        add_input(given, name).removable = fallback.has_value();
        shown[given] = true;
      } else {
        add_empty({Kind::Argument, body_.id, 0, name}, name, fallback.value_or("")).missing = !fallback;
      }
      Socket& socket = box_.sockets.back();
      WireLook wanted = node ? filler_.look(*node) : WireLook{};
      wanted.dashed = false;
      const bool widens = socket.shows == Socket::Shows::Numbers && socket.look.tint == Tint::Integer &&
                          wanted.tint == Tint::Float;
      if (socket.shows == Socket::Shows::Nothing || widens) socket.look = wanted;
    }
    for (std::size_t i = 1; i < body_.inputs.size(); ++i) {
      const std::string& label = body_.inputs[i].label;
      if (!shown[i]) add_input(i, label.empty() ? std::to_string(i) : label).removable = true;
    }
    if (signature.takes_more) add_append("argument");
  }

  void select() {
    box_.operation = "Select";
    const std::vector<Cards::Arm> arms = cards_.arms(card_);
    const auto add_end = [&](Cards::Arm::End end, std::string label) -> Socket& {
      Socket& socket = add(filler_.input(end.node, end.index, std::move(label)));
      socket.removable = arms.size() > 1;
      return socket;
    };
    for (std::size_t row = 0; row < arms.size(); ++row) {
      const auto& [value, condition] = arms[row];
      if (!condition && row + 1 == arms.size()) {
        add_end(value, "otherwise").starts_group = true;
        break;
      }
      Socket& test = condition
                         ? add_end(*condition, "when")
                         : add_empty({Kind::Condition, head_.id, static_cast<int>(row)}, "when", "present");
      test.starts_group = row > 0;
      if (test.shows == Socket::Shows::Nothing) test.look.tint = Tint::Bool;
      add_end(value, "then");
    }
    if (arms.back().condition)
      add_empty({Kind::Otherwise, head_.id}, "otherwise", "absent").starts_group = true;
    add_empty({Kind::Append, head_.id}, "row");
  }

  void index() {
    box_.operation = "Index";
    add_input(0, "xs");
    const std::size_t count = body_.inputs.size() - 1;
    for (std::size_t i = 1; i <= count; ++i) {
      add_input(i, std::string(1, count == 1 || i > 3 ? 'i' : "xyz"[i - 1])).removable = count > 1;
    }
    if (count < 3) add_append("index");
  }

  void list(std::string_view operation, std::string item) {
    box_.operation = operation;
    for (std::size_t i = 0; i < body_.inputs.size(); ++i) {
      const bool base = i == 0 && card_.kind == CardKind::With;
      std::string label = base ? "from" : body_.inputs[i].label;
      if (card_.kind == CardKind::Array) label = std::to_string(i);
      if (card_.kind == CardKind::Template && !label.empty()) label.insert(0, ".");
      Socket& socket = add_input(i, std::move(label));
      socket.removable = !base;
      socket.starts_group = i == 1 && card_.kind == CardKind::With;
    }
    add_append(std::move(item));
  }

  /// The `Result` inlet of a function, lambda or block. One with named outs has none.
  void result(NodeIndex owner) {
    const Inlet inlet{Kind::Result, graph_[owner].id};
    const std::string label = card_.kind == CardKind::Frame ? "result" : "value";
    const NodeIndex body = graph_[owner].kind == NodeKind::Block ? owner : graph_[owner].inputs[0].from;
    if (graph_[body].kind != NodeKind::Block || (body != owner && cards_.is_head(body))) {
      add(filler_.filled(inlet, label, body));
    } else if (const auto end = cards_.partner_of(body)) {
      add(filler_.filled(inlet, label, graph_[*end].inputs[0].from));
    } else if (std::ranges::none_of(graph_[body].members, [&](NodeIndex member) {
                 return graph_[member].kind == NodeKind::Output;
               })) {
      add_empty(inlet, label).missing = true;
    }
  }

  void add_parameter_plugs(const Node& function) {
    for (const NodeIndex member : function.members) {
      const Node& parameter = graph_[member];
      box_.plugs.push_back({.outlet = {parameter.id},
                            .label = parameter.name,
                            .look = filler_.look(member),
                            .detail = annotation(parameter),
                            .inner = function.kind == NodeKind::Lambda});
    }
  }

  void frame() {
    box_.operation = body_.kind == NodeKind::Lambda ? "Function" : "Block";
    if (body_.kind == NodeKind::Lambda) add_parameter_plugs(body_);
    const Node& user = graph_[cards_.parent_of(card_.head)];
    if (user.kind == NodeKind::Call && user.inputs[0].from != card_.head &&
        !cards_.is_head(user.inputs[0].from)) {
      box_.subtitle = "for " + cards_.formula(user.inputs[0].from).text;
    }
    result(card_.body);
  }

  void state() {
    box_.operation = head_.flag ? "Local state" : "State";
    box_.plugs[0].label = "value";
    box_.plugs[0].detail = annotation(head_);
    add_input(0, "initial");
    const Inlet inlet{Kind::Next, head_.id};
    if (const auto next = cards_.partner_of(card_.head)) {
      add(filler_.filled(inlet, "next", graph_[*next].inputs[0].from));
    } else {
      add_empty(inlet, "next", "unchanged").look = box_.plugs[0].look;
    }
  }

  void input() {
    box_.operation = head_.flag ? "Event" : "Input";
    box_.plugs[0].label = "value";
    box_.plugs[0].detail = annotation(head_);
    if (!head_.inputs.empty()) {
      add_input(0, "default");
    } else if (!head_.flag) {
      add_empty({Kind::Input, head_.id}, "default", "zero").look = box_.plugs[0].look;
    }
  }

  void add_note(const std::string& name, const std::string& type, std::size_t of) {
    if (box_.notes.size() + 1 == most_notes && of > most_notes) {
      box_.notes.push_back(fmt::format("and {} more", of - box_.notes.size()));
    } else if (box_.notes.size() < most_notes) {
      box_.notes.push_back(type.empty() ? name : name + ": " + type);
    }
  }

  void add_notes(const std::vector<NodeIndex>& members) {
    for (const NodeIndex member : members)
      add_note(graph_[member].name, annotation(graph_[member]), members.size());
  }

  void function() {
    box_.operation = "Function";
    box_.opens = {module_, head_.id};
    add_notes(head_.members);
    if (head_.type) box_.notes.push_back("→ " + annotation(head_));
  }

  void type() {
    box_.operation = "Type";
    if (!head_.type) return;
    const Node& type = graph_[head_.type->from];
    if (type.kind == NodeKind::EnumType) {
      box_.title = "Enum";
      add_notes(type.members);
    } else if (type.kind == NodeKind::RecordType) {
      for (const Wire& field : type.inputs)
        add_note(field.label, type_text(graph_, field.from), type.inputs.size());
    } else {
      box_.notes = {annotation(head_)};
    }
  }

  void parameters() {
    box_.operation = "Parameters";
    const Node& function = graph_[card_.canvas];
    add_parameter_plugs(function);
    for (const NodeIndex member : function.members) {
      if (graph_[member].inputs.empty()) continue;
      const bool first = box_.sockets.empty();
      add(filler_.input(member, 0, graph_[member].name)).starts_group = first;
    }
  }

  ModuleId module_;
  const Graph& graph_;
  const Cards& cards_;
  const Cards::Card& card_;
  const Node& head_;
  const Node& body_;
  SocketFiller& filler_;
  Signatures& signatures_;
  Box box_;
};

}  // namespace

Box describe(const Project& project, ModuleId module, const Cards::Card& card, SocketFiller& filler,
             Signatures& signatures) {
  return Describer(project, module, card, filler, signatures).run();
}

}  // namespace toco::editor
