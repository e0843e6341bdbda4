#include "graph-editor/edit/printable.h"

#include <algorithm>
#include <utility>

namespace toco::editor::edit {

using namespace graph;

namespace {

/// Moves a gap's comments above the definition that holds `node`.
void rescue(Draft& draft, Gap& gap, NodeIndex node) {
  if (gap.lines.empty()) return;
  while (!draft.is_definition(node)) node = draft.parent(node);
  for (std::string& line : std::exchange(gap, {}).lines) {
    if (!line.empty()) draft[node].gap.lines.push_back(std::move(line));
  }
}

/// The input whose gap is not printed, if there is one.
std::optional<int> gapless_input(const Draft& draft, const Node& node) {
  switch (node.kind) {
    case NodeKind::Call: return node.flag ? 1 : 0;
    case NodeKind::Operator:
    case NodeKind::Field:
    case NodeKind::Index: return 0;
    case NodeKind::Function:
      if (draft[node.inputs[0].from].kind == NodeKind::Block && !node.inputs[0].spelled_out) return 0;
      return std::nullopt;
    case NodeKind::Output:
      if (written_name(draft[node.inputs[0].from]) == node.name && !node.inputs[0].spelled_out) return 0;
      return std::nullopt;
    default: return std::nullopt;
  }
}

void clear_comments(Draft& draft, NodeIndex text) {
  for (const NodeIndex part : preorder(draft.graph(), text)) {
    rescue(draft, draft[part].gap, text);
    rescue(draft, draft[part].closing, text);
    for_each_wire(draft[part], [&](Wire& wire) { rescue(draft, wire.gap, text); });
  }
}

void join_pieces(Draft& draft, NodeIndex text) {
  std::vector<Wire> pieces;
  const auto is_plain = [&](const Wire& piece) {
    return draft[piece.from].kind == NodeKind::Text && !piece.spelled_out;
  };
  for (Wire& piece : std::exchange(draft[text].inputs, {})) {
    if (is_plain(piece)) piece.spelled_out = !piece.label.empty() || draft.position(piece.from);
    if (is_plain(piece) && !pieces.empty() && is_plain(pieces.back())) {
      draft[pieces.back().from].text += draft[piece.from].text;
      draft.discard(piece.from);
    } else if (is_plain(piece) && draft[piece.from].text.empty()) {
      draft.discard(piece.from);
    } else {
      pieces.push_back(std::move(piece));
    }
  }
  if (!std::ranges::all_of(pieces, is_plain)) {
    draft[text].inputs = std::move(pieces);
    return;
  }
  draft[text].kind = NodeKind::Text;
  if (pieces.empty()) return;
  draft[text].text = draft[pieces[0].from].text;
  draft.discard(pieces[0].from);
}

}  // namespace

bool holds_comment(const Gap& gap) {
  return std::ranges::any_of(gap.lines, [](const std::string& line) { return !line.empty(); });
}

void make_printable(Draft& draft) {
  const Nodes order = preorder(draft.graph());
  for (const NodeIndex index : order) {
    Node& node = draft[index];
    if (node.kind == NodeKind::Call && (node.inputs.size() < 2 || !node.inputs[1].label.empty()))
      node.flag = false;
    if (const std::optional<int> input = gapless_input(draft, node))
      rescue(draft, node.inputs[static_cast<std::size_t>(*input)].gap, index);
    if (node.kind == NodeKind::Template) clear_comments(draft, index);
  }
  for (auto index = order.rbegin(); index != order.rend(); ++index) {
    if (draft[*index].kind == NodeKind::Template) join_pieces(draft, *index);
  }
}

}  // namespace toco::editor::edit
