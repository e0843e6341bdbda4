#include "graph-editor/edit/renaming.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "graph-editor/edit/callees.h"
#include "graph-editor/edit/names.h"

namespace toco::editor::edit {

using namespace graph;

namespace {

/// The types of a project's wires before the command.
class Types {
 public:
  explicit Types(const Project& project)
      : project_(project), survey_(survey(project, diagnostics_, survey_budget)) {}

  [[nodiscard]] std::size_t errors() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(diagnostics_, [](const Diagnostic& each) { return !is_warning(each.code); }));
  }
  [[nodiscard]] const WireFact* base_of(Located node) const {
    const NodeIndex base = node_at(project_, node).inputs[0].from;
    return survey_.find({node.module, project_[node.module].graph[base].id});
  }
  [[nodiscard]] const Type* named(Located alias) const {
    const auto found = survey_.named_types.find({alias.module, node_at(project_, alias).id});
    return found == survey_.named_types.end() ? nullptr : found->second;
  }

 private:
  const Project& project_;
  Diagnostics diagnostics_;
  Survey survey_;
};

Located base_of(const Project& project, Located field) {
  return look_through(project, {field.module, node_at(project, field).inputs[0].from});
}

std::vector<Located> fields_named(const Project& project, const std::string& name) {
  std::vector<Located> fields = all_nodes(project, NodeKind::Field);
  std::erase_if(fields, [&](Located field) { return node_at(project, field).name != name; });
  return fields;
}

/// How many of the user's records, outs and cases have a part of that name.
std::size_t count_namesakes(const Project& project, const std::string& name) {
  std::size_t count = 0;
  for (const Module& module : project.modules) {
    for (const Node& node : module.graph.nodes) {
      const bool is_out = node.kind == NodeKind::Output && node.owner != Graph::root;
      if ((is_out || node.kind == NodeKind::EnumCase) && node.name == name) ++count;
      if (node.kind == NodeKind::Record || node.kind == NodeKind::RecordType)
        count += static_cast<std::size_t>(std::ranges::count(node.inputs, name, &Wire::label));
    }
  }
  return count;
}

/// Renames the `Field`s that read a part of a value. `reads` tells which do, or that it does not know; those
/// are renamed if nothing else has such a part.
template <class Reads>
void rename_reads(Edit& edit, NodeIndex part, const std::string& name, const Types& types,
                  const Reads& reads) {
  const Project& project = edit.project();
  const std::string old = std::exchange(edit.draft()[part].name, name);
  const bool unique = count_namesakes(project, old) == 1;
  for (const Located field : fields_named(project, old)) {
    const bool of_module = node_at(project, base_of(project, field)).kind == NodeKind::Use;
    if (!of_module && reads(field).value_or(unique)) edit.draft(field.module)[field.node].name = name;
  }
  if (types.errors() == 0 && edit.count_errors() > 0)
    refuse(fmt::format(
        "`{}` is also read where it may mean something else, so not all its uses can be renamed.", old));
}

void rename_case(Edit& edit, NodeIndex choice, const std::string& name) {
  const Draft& draft = edit.draft();
  require_field_name(name);
  for (const NodeIndex other : draft[draft.parent(choice)].members) {
    if (draft[other].name == name) refuse(fmt::format("There is already a `{}` here.", name));
  }
  const Located alias{draft.module(), draft.parent(draft.parent(choice))};
  const Types types(edit.project());
  rename_reads(edit, choice, name, types, [&](Located field) -> std::optional<bool> {
    const Located base = base_of(edit.project(), field);
    if (node_at(edit.project(), base).kind == NodeKind::TypeAlias) return base == alias;
    const WireFact* fact = types.base_of(field);
    if (fact == nullptr || fact->type == nullptr) return std::nullopt;
    return fact->type == types.named(alias);
  });
}

/// The block whose outs a node gives, if that is plain to see.
std::optional<Located> block_behind(const Project& project, Located source) {
  constexpr int most_steps = 64;
  for (int step = 0; step < most_steps; ++step) {
    source = look_through(project, source);
    const Graph& graph = project[source.module].graph;
    const Node& node = graph[source.node];
    if (node.kind == NodeKind::Call) {
      const std::optional<Located> callee = callee_of(project, source);
      if (!callee) break;
      source = {callee->module, node_at(project, *callee).inputs[0].from};
    } else if (node.kind == NodeKind::Block) {
      const auto result = std::ranges::find(node.members, NodeKind::Return,
                                            [&](NodeIndex member) { return graph[member].kind; });
      if (result == node.members.end()) return source;
      source.node = graph[*result].inputs[0].from;
    } else {
      break;
    }
  }
  return std::nullopt;
}

void rename_out(Edit& edit, NodeIndex out, const std::string& name) {
  const Located block{edit.draft().module(), edit.draft().parent(out)};
  const Types types(edit.project());
  rename_reads(edit, out, name, types, [&](Located field) -> std::optional<bool> {
    const std::optional<Located> behind = block_behind(edit.project(), base_of(edit.project(), field));
    return behind ? std::optional(*behind == block) : std::nullopt;
  });
}

void rename_arguments(Edit& edit, NodeIndex parameter, const std::string& name) {
  const Draft& draft = edit.draft();
  for (const Located call : calls_of(edit.project(), {draft.module(), draft.parent(parameter)})) {
    for (Wire& argument : edit.draft(call.module)[call.node].inputs) {
      if (argument.label == draft[parameter].name) argument.label = name;
    }
  }
}

/// A test gives an input its values through an `out` of its name.
void rename_scripts(Edit& edit, const std::string& old, const std::string& name) {
  for (const Located out : all_nodes(edit.project(), NodeKind::Output)) {
    if (node_at(edit.project(), out).name != old) continue;
    Draft& draft = edit.draft(out.module);
    if (draft[draft.room_of(out.node)].kind == NodeKind::Test) draft[out.node].name = name;
  }
}

void remove_name(Edit& edit, NodeIndex let) {
  Draft& draft = edit.draft();
  if (!foreign_uses(edit.project(), {draft.module(), let}).empty())
    refuse(fmt::format("Another module uses {}, so it needs its name.", describe(draft[let])));
  draft[let].name.clear();
  draft.touch(let);
  for (const End use : draft.uses(let))
    draft.placement(draft.head_of(use.node)).references.erase(draft[let].id);
}

std::set<std::string> labels_of(const Node& record) {
  std::set<std::string> labels;
  for (const Wire& wire : record.inputs) labels.insert(wire.label);
  return labels;
}

bool has_just(const Type* type, const std::set<std::string>& labels) {
  return type != nullptr && type->kind == TypeKind::Record &&
         std::ranges::equal(type->fields, labels, {}, &Field::name);
}

/// The path of a `with`, with each step `old` of such a record renamed.
std::string rename_in_path(const std::string& path, const Type* type, const std::set<std::string>& labels,
                           const std::string& old, const std::string& name) {
  std::string renamed;
  for (std::size_t start = 0; start < path.size();) {
    const std::string step = path.substr(start, path.find('.', start) - start);
    renamed += (start > 0 ? "." : "") + (step == old && has_just(type, labels) ? name : step);
    const Field* field = type != nullptr ? type->find(step) : nullptr;
    type = field != nullptr ? field->type : nullptr;
    start += step.size() + 1;
  }
  return renamed;
}

void rename_everywhere(Edit& edit, const Types& types, const std::set<std::string>& labels,
                       const std::string& old, const std::string& name) {
  const Project& project = edit.project();
  for (const NodeKind kind : {NodeKind::Record, NodeKind::RecordType}) {
    for (const Located record : all_nodes(project, kind)) {
      if (labels_of(node_at(project, record)) != labels) continue;
      for (Wire& field : edit.draft(record.module)[record.node].inputs) {
        if (field.label == old) field.label = name;
      }
    }
  }
  for (const Located field : fields_named(project, old)) {
    const WireFact* fact = types.base_of(field);
    if (fact != nullptr && has_just(fact->type, labels)) edit.draft(field.module)[field.node].name = name;
  }
  for (const Located with : all_nodes(project, NodeKind::With)) {
    const WireFact* fact = types.base_of(with);
    if (fact == nullptr) continue;
    for (Wire& change : edit.draft(with.module)[with.node].inputs)
      change.label = rename_in_path(change.label, fact->type, labels, old, name);
  }
}

}  // namespace

void rename_field(Edit& edit, End field, const std::string& name) {
  const std::set<std::string> labels = labels_of(edit.draft()[field.node]);
  const std::string old = std::exchange(edit.draft().wire(field).label, name);
  const Types types(edit.project());
  const std::size_t errors = edit.count_errors();
  if (errors <= types.errors()) return;
  Edit wide = edit;
  rename_everywhere(wide, types, labels, old, name);
  if (wide.count_errors() <= types.errors()) edit = std::move(wide);
}

void apply(Edit& edit, const Rename& command) {
  Draft& draft = edit.draft();
  const std::string& name = command.name;
  NodeIndex node = edit.node(command.node);
  if (draft[node].kind != NodeKind::EnumCase) node = draft.define(edit.card(command.node));
  const NodeKind kind = draft[node].kind;
  if (kind == NodeKind::Test) {
    draft[node].text = name;
    return;
  }
  if (kind == NodeKind::Next || kind == NodeKind::Return || kind == NodeKind::Expect)
    refuse("This node cannot have a name.");
  if (name == draft[node].name) return;
  if (kind == NodeKind::EnumCase) return rename_case(edit, node, name);
  if (kind == NodeKind::Let && name.empty()) return remove_name(edit, node);
  require_name(name);
  const bool is_port =
      (kind == NodeKind::Input || kind == NodeKind::Output) && draft.parent(node) == Graph::root;
  if (is_port && name == "tick") refuse("No input or output can be called `tick`.");
  draft.just_named = node;
  if (kind == NodeKind::Output && !is_port && draft[draft.room_of(node)].kind != NodeKind::Test)
    return rename_out(edit, node, name);
  if (kind == NodeKind::Parameter) rename_arguments(edit, node, name);
  if (kind == NodeKind::Input) rename_scripts(edit, draft[node].name, name);
  if (!draft.is_new(node)) {
    for (const Located use : foreign_uses(edit.project(), {draft.module(), node}))
      edit.draft(use.module)[use.node].name = name;
  }
  draft[node].name = name;
  if (kind == NodeKind::Let) draft[node].text.clear();
}

}  // namespace toco::editor::edit
