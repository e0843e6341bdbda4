#include "graph-editor/edit/typed_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/text/closing_section.h"
#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "graph-editor/edit/comments.h"
#include "vm/text_file.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// The name of the definition that is put around a text which is none.
constexpr std::string_view wrapper = "_around_the_typed_text";

[[noreturn]] void refuse_text(const Diagnostic& fault, const std::string& text) {
  const bool one_line = text.find('\n') >= text.find_last_not_of('\n');
  refuse(fmt::format("{} cannot be read: {}{}{}.",
                     one_line ? "This" : fmt::format("Line {}", fault.place.location.line), fault.message,
                     fault.fix.empty() ? "" : "; ", fault.fix));
}

Graph parse_checked(const std::string& source, const std::string& typed) {
  Diagnostics diagnostics;
  Graph graph = syntax::parse_fragment(source, diagnostics);
  if (!diagnostics.empty()) refuse_text(diagnostics.front(), typed);
  return graph;
}

Graph parse_wrapped(std::string_view keyword, std::string_view opener, const std::string& text,
                    std::string_view closer, std::string_view what) {
  const std::string typed = decode_text(text);
  const std::size_t start = typed.find_first_not_of(" \t\n");
  if (start == std::string::npos) refuse(fmt::format("Type {} first.", what));
  Graph graph =
      parse_checked(fmt::format("{} {}{}{}{}", keyword, wrapper, opener, typed.substr(start), closer), typed);
  if (graph[Graph::root].members.size() != 1) refuse(fmt::format("Only {} can stand here.", what));
  return graph;
}

bool starts_definition(const std::string& text) {
  Diagnostics ignored;
  const syntax::Tokens lexed = syntax::lex(text, ModuleId{}, ignored);
  const syntax::Token& first = lexed.tokens.front();
  if (first.text == "local") return lexed.tokens[1].is("state");
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"use", "type", "in", "test", "let", "fn", "state", "next",
                                              "out", "return", "expect"},
      [&](std::string_view word) { return first.is(word); });
}

/// Where a new member of that kind goes among a block's.
std::size_t place_for(const Draft& draft, const Nodes& members, NodeKind kind) {
  const auto after_last = [&](const auto& fits) {
    const auto last = std::find_if(members.rbegin(), members.rend(),
                                   [&](NodeIndex member) { return fits(draft[member].kind); });
    return static_cast<std::size_t>(members.rend() - last);
  };
  if (kind <= NodeKind::Input) return after_last([&](NodeKind other) { return other <= kind; });
  if (kind == NodeKind::Test || kind == NodeKind::Expect) return members.size();
  return after_last([&](NodeKind other) {
    return other != NodeKind::Test && other != NodeKind::Return && other != NodeKind::Expect &&
           (other != NodeKind::Output || kind == NodeKind::Output);
  });
}

}  // namespace

Graph parse_module(const std::string& text, const Graph& old) {
  const std::string typed = decode_text(text);
  Diagnostics diagnostics;
  syntax::Tokens lexed = syntax::lex(typed, ModuleId{}, diagnostics);
  const bool has_section = !syntax::take_closing_section(lexed.comments).empty();
  diagnostics.clear();
  Graph graph = syntax::parse(has_section ? typed : typed + "\n" + syntax::closing_section(old, true),
                              ModuleId{}, diagnostics);
  for (const Diagnostic& fault : diagnostics) {
    if (is_incomplete({fault})) refuse_text(fault, typed);
  }
  return graph;
}

Graph parse_definitions(const std::string& text) {
  const std::string typed = decode_text(text);
  if (starts_definition(typed)) return parse_checked(typed, typed);
  Graph graph = parse_expression(typed);
  Node& let = graph[graph[Graph::root].members[0]];
  let.name.clear();
  let.gap.lines = std::exchange(let.inputs[0].gap, {}).lines;
  return graph;
}

Graph parse_expression(const std::string& text) { return parse_wrapped("let", " = ", text, "", "one value"); }

Graph parse_type(const std::string& text) { return parse_wrapped("type", " = ", text, "", "one type"); }

Graph parse_parameter(const std::string& text) {
  Graph graph = parse_wrapped("fn", "(", text, "\n) = 0", "one parameter");
  if (graph[graph[Graph::root].members[0]].members.size() != 1) refuse("Only one parameter can stand here.");
  return graph;
}

Scope::Scope(Draft& draft, NodeIndex room, Names variables) : draft_(draft), values_(std::move(variables)) {
  const auto add_members = [&](NodeIndex owner) {
    for (const NodeIndex member : draft[owner].members) {
      const Node& node = draft[member];
      if (defines_value(node.kind)) values_.emplace(written_name(node), member);
      if (node.kind == NodeKind::TypeAlias) types_.emplace(node.name, member);
      if (node.kind == NodeKind::Use) modules_.emplace(node.name, member);
    }
  };
  for (; room != Graph::root; room = draft.room_of(room)) {
    if (const std::optional<NodeIndex> block = draft.find_block(room); block && block != room)
      add_members(*block);
    add_members(room);
  }
  add_members(Graph::root);
}

std::optional<NodeIndex> Scope::value(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<NodeIndex> Scope::type(std::string_view name) const {
  const auto found = types_.find(name);
  return found == types_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<NodeIndex> Scope::module(const std::string& name) {
  if (const auto found = modules_.find(name); found != modules_.end()) return found->second;
  const std::string key = "std." + name;
  if (!standard_source(key)) return std::nullopt;
  for (const NodeIndex item : draft_[Graph::root].members) {
    if (draft_[item].kind == NodeKind::Use && draft_[item].text == key) return item;
  }
  const NodeIndex use = draft_.add(NodeKind::Use, name);
  draft_[use].text = key;
  add_definition(draft_, Graph::root, use);
  return use;
}

void Scope::bind(NodeIndex top) {
  for (const NodeIndex index : preorder(draft_.graph(), top)) {
    const NodeKind kind = draft_[index].kind;
    if ((kind != NodeKind::Name && kind != NodeKind::TypeName) || !draft_[index].inputs.empty()) continue;
    const std::string name = draft_[index].name;
    const bool before_field = draft_[draft_.parent(index)].kind == NodeKind::Field;
    std::optional<NodeIndex> found = kind == NodeKind::Name ? value(name) : type(name);
    if (!found && before_field) found = type(name);
    if (!found && before_field) found = module(name);
    if (found) draft_.discard(draft_.put(draft_.end_of(index), *found));
    const std::size_t dot = name.find('.');
    if (const auto use = dot == std::string::npos ? std::nullopt : module(name.substr(0, dot))) {
      draft_[index].name.erase(0, dot + 1);
      draft_.append(index, *use);
    }
  }
}

NodeIndex bring_in(Draft& draft, const Graph& parsed, Scope scope) {
  const NodeIndex top = parsed[Graph::root].members[0];
  const NodeIndex copy = draft.copy(parsed, {top}, {}).at(top);
  if (!draft.uses(copy).empty()) refuse(fmt::format("`{}` is not defined.", wrapper));
  scope.bind(copy);
  return copy;
}

NodeIndex unwrap(Draft& draft, End end) {
  const NodeIndex inner = draft.put(end, draft.hole());
  draft.discard(end.node);
  return inner;
}

void add_definition(Draft& draft, NodeIndex room, NodeIndex member) {
  const NodeIndex block = draft.block_of(room);
  const NodeKind kind = draft[member].kind;
  const std::size_t index = place_for(draft, draft[block].members, kind);
  const bool first_of_its_kind = index == 0 || draft[draft[block].members[index - 1]].kind != kind;
  const bool after_header = index > 0 && draft[draft[block].members[index - 1]].kind <= NodeKind::Parameter &&
                            draft[draft[block].members[index - 1]].kind != NodeKind::Let;
  if (index == 0 && !draft[block].members.empty()) {
    draft.insert_before(member, draft[block].members[0]);
  } else {
    draft.insert_at(member, block, index);
  }
  if (room != Graph::root) return;
  if (kind == NodeKind::Test || kind == NodeKind::Function ||
      (kind <= NodeKind::Input && first_of_its_kind)) {
    set_apart(draft, member);
  } else if (after_header && first_of_its_kind) {
    set_apart(draft[member].gap);
  }
}

void set_apart(Draft& draft, NodeIndex member) {
  const Nodes& members = draft[draft.parent(member)].members;
  const auto found = std::ranges::find(members, member);
  if (found != members.begin()) set_apart(draft[member].gap);
  if (found + 1 != members.end()) set_apart(draft[found[1]].gap);
}

}  // namespace toco::editor::edit
