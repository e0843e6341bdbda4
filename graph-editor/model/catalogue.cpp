// The entries for definitions.
#include "graph-editor/model/catalogue.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/graph/walk.h"
#include "compiler/text/load.h"
#include "graph-editor/model/library_uses.h"
#include "graph-editor/model/signatures.h"
#include "stdlib/embedded.h"

namespace toco::editor {
namespace {

using graph::Graph;
using graph::Node;
using graph::NodeIndex;
using graph::NodeKind;

/// A project that uses every standard module.
const Project& standard_project() {
  static const Project project = [] {
    // Of equal matches the earlier entry wins, and `circle` most often means `draw.circle`.
    std::string uses = "use std.draw\nuse std.input\n";
    for (const EmbeddedModule& module : embedded_modules()) {
      const std::string use = fmt::format("use {}\n", module.key);
      if (module.key.starts_with("std.") && uses.find(use) == std::string::npos) uses += use;
    }
    Diagnostics ignored;
    return load_source(uses, ignored);
  }();
  return project;
}

std::string annotation(const Graph& graph, const Node& node) {
  return node.type ? ": " + type_text(graph, node.type->from) : "";
}

/// The members of each scope around a node, the innermost first, and the node's own.
std::vector<NodeIndex> visible_from(const Graph& graph, graph::StableId id) {
  std::vector<NodeIndex> parents(graph.nodes.size(), Graph::root);
  NodeIndex at = Graph::root;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const auto index = static_cast<NodeIndex>(i);
    if (graph[index].id == id) at = index;
    graph::for_each_child(graph, graph[index], [&](NodeIndex child) { parents[graph::slot(child)] = index; });
  }
  const Node& start = graph[at];
  const bool has_body = start.kind != NodeKind::Block && !start.inputs.empty();
  if (has_body && graph[start.inputs.front().from].kind == NodeKind::Block) at = start.inputs.front().from;
  std::vector<NodeIndex> visible;
  for (;; at = parents[graph::slot(at)]) {
    visible.insert(visible.end(), graph[at].members.begin(), graph[at].members.end());
    if (at == Graph::root) return visible;
  }
}

/// Makes entries of one project's definitions.
class Reader {
 public:
  /// Names are spelled as the module `home` would.
  Reader(const Project& project, ModuleId home, const Survey* survey, std::vector<Entry>& entries)
      : project_(project), survey_(survey), entries_(entries) {
    // A module's types may be met in another's parameters before its own turn.
    for (std::size_t k = 0; k < project.modules.size(); ++k) {
      const auto id = static_cast<ModuleId>(k);
      if (id != home && id != Project::prelude) prefixes_[id] = project[id].name + ".";
    }
    for (const auto& [use, id] : project[home].uses) prefixes_[id] = project[home].graph[use].name + ".";
  }

  void add_module(ModuleId module, Entry::Group group) {
    for (const NodeIndex member : project_[module].graph[Graph::root].members) {
      const Node& node = project_[module].graph[member];
      if (node.name.empty() || node.name.starts_with('_') || doc_of(node).starts_with("Internal.")) continue;
      if (node.kind != NodeKind::State && node.kind != NodeKind::Input) add(module, member, group);
    }
  }

  void add(ModuleId module, NodeIndex index, Entry::Group group) {
    const Graph& graph = project_[module].graph;
    const Node& node = graph[index];
    Entry entry{.group = group, .title = prefixes_[module] + node.name, .doc = doc_of(node)};
    if (node.kind == NodeKind::Function) {
      describe_call(module, node, entry);
    } else if (node.kind == NodeKind::TypeAlias) {
      add_cases(module, node, entry);
      return;
    } else if (node.kind == NodeKind::Let || node.kind == NodeKind::State || node.kind == NodeKind::Input ||
               node.kind == NodeKind::Parameter) {
      describe_value(module, node, entry);
    } else {
      return;
    }
    entries_.push_back(std::move(entry));
  }

 private:
  /// Deeper than any real type, and the end of one that contains itself.
  static constexpr int max_depth = 12;

  const Type* find_alias(ModuleId module, std::string_view name, int depth) {
    const Graph& graph = project_[module].graph;
    for (const NodeIndex member : graph[Graph::root].members) {
      const Node& node = graph[member];
      if (node.kind == NodeKind::TypeAlias && node.name == name) return resolve(module, member, depth);
    }
    return nullptr;
  }

  const Type* resolve_name(ModuleId module, const Node& node, int depth) {
    if (!node.inputs.empty()) {
      const auto used = project_[module].uses.find(node.inputs.front().from);
      return used == project_[module].uses.end() ? nullptr : find_alias(used->second, node.name, depth);
    }
    if (node.name == "text") return types_.text();
    for (int kind = 0; kind < static_cast<int>(TypeKind::Text); ++kind) {
      const Type* scalar = types_.scalar(static_cast<Scalar>(kind));
      if (to_string(*scalar) == node.name) return scalar;
    }
    return find_alias(Project::prelude, node.name, depth);
  }

  const Type* resolve_enum(ModuleId module, const Node& alias, int depth) {
    const Graph& graph = project_[module].graph;
    std::vector<Field> cases;
    for (const NodeIndex member : graph[alias.type->from].members) {
      const Node& each = graph[member];
      cases.push_back({each.name, each.type ? resolve(module, each.type->from, depth) : nullptr});
    }
    const Type* type = types_.enumeration(alias.name, std::move(cases));
    enum_names_[type] = prefixes_[module] + alias.name;
    return type;
  }

  /// Null if the annotation has a fault.
  const Type* resolve(ModuleId module, NodeIndex index, int depth = 0) {
    const Graph& graph = project_[module].graph;
    const Node& node = graph[index];
    if (++depth > max_depth) return nullptr;
    if (node.kind == NodeKind::TypeName) return resolve_name(module, node, depth);
    if (node.kind == NodeKind::TypeAlias && node.type) {
      const auto [known, fresh] = aliases_.try_emplace(&node);
      if (!fresh) return known->second;
      const bool is_enum = graph[node.type->from].kind == NodeKind::EnumType;
      return known->second =
                 is_enum ? resolve_enum(module, node, depth) : resolve(module, node.type->from, depth);
    }
    if (node.kind != NodeKind::ArrayType && node.kind != NodeKind::RecordType) return nullptr;
    std::vector<Field> fields;
    for (const graph::Wire& wire : node.inputs) {
      const Type* part = resolve(module, wire.from, depth);
      if (part == nullptr || std::ranges::count(fields, wire.label, &Field::name) > 0) return nullptr;
      fields.push_back({wire.label, part});
    }
    if (node.kind == NodeKind::RecordType) return types_.record(std::move(fields));
    return types_.array(fields.front().type, static_cast<int>(node.number));
  }

  Entry::Operand operand(const Type* type, std::string_view name) {
    if (type == nullptr) return {};
    return {Fit::exactly(*type), starting_value(*type, name, enum_names_[type])};
  }

  /// The prelude's functions take many types, and their parameters' names say which.
  static Entry::Operand generic_operand(const Node& function, std::string_view name) {
    if (name == "xs" || name == "rows") return {{Fit::Items, {}}};
    const bool vectors = name == "v" || function.name == "dot" || function.name == "distance";
    if (vectors) return {{Fit::Vector, {}}, "vec2(1, 0)"};
    if (function.name == "cross") return {{Fit::Vector, {}}, "vec3(1, 0, 0)"};
    if (function.name == "clamp") return {{Fit::Numeric, {}}, name == "hi" ? "1" : "0"};
    return {{Fit::Numeric, {}}, name == "b" ? "1.0" : name == "a" ? "0.0" : "0.5"};
  }

  void describe_call(ModuleId module, const Node& function, Entry& entry) {
    const Graph& graph = project_[module].graph;
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    bool by_name = false;
    for (const NodeIndex member : function.members) {
      const Node& parameter = graph[member];
      const bool optional = !parameter.inputs.empty();
      parameters.push_back(parameter.name + annotation(graph, parameter) + (optional ? " = …" : ""));
      by_name = by_name || optional;
      if (optional) continue;
      const bool generic = module == Project::prelude && !parameter.type;
      if (generic && parameter.name == "f") {
        arguments.emplace_back(function.name == "restart" || function.name == "locally" ? "() => 0"
                                                                                        : "x => true");
        continue;
      }
      arguments.push_back(by_name ? parameter.name + ": $" : "$");
      const Type* type = parameter.type ? resolve(module, parameter.type->from) : nullptr;
      entry.operands.push_back(generic ? generic_operand(function, parameter.name)
                                       : operand(type, parameter.name));
    }
    if (entry.title.ends_with("axis") && entry.operands.size() == 2 && project_[module].standard) {
      entry.operands[0].start = prefixes_[module] + "Key.left";
      entry.operands[1].start = prefixes_[module] + "Key.right";
    }
    entry.signature =
        fmt::format("{}({}){}", entry.title, fmt::join(parameters, ", "), annotation(graph, function));
    entry.pattern = fmt::format("{}({})", entry.title, fmt::join(arguments, ", "));
    const Type* result = function.type ? resolve(module, function.type->from) : nullptr;
    entry.result = result != nullptr ? Fit::exactly(*result) : Fit{};
  }

  void describe_value(ModuleId module, const Node& node, Entry& entry) {
    const WireFact* fact = survey_ != nullptr ? survey_->find({module, node.id}) : nullptr;
    const Type* type = fact != nullptr ? fact->type : nullptr;
    if (type == nullptr && node.type) type = resolve(module, node.type->from);
    entry.result = type != nullptr ? Fit::exactly(*type) : Fit{};
    entry.signature = type != nullptr ? entry.title + ": " + entry.result->type : entry.title;
    if (type != nullptr && fact != nullptr && fact->untyped) {
      entry.result =
          Fit{entry.result->kinds == Fit::Integer ? std::uint16_t{Fit::Number} : entry.result->kinds, {}};
    }
    entry.pattern = entry.title;
    if (entry.group == Entry::Group::Project) entry.wire = node.id;
  }

  /// A plain enum is one entry, whose editor picks the case. Each case with a payload is another.
  void add_cases(ModuleId module, const Node& alias, const Entry& base) {
    if (!alias.type || project_[module].graph[alias.type->from].kind != NodeKind::EnumType) return;
    const Type* type = resolve_enum(module, alias, 0);
    bool has_plain = false;
    for (const Field& each : type->fields) {
      if (each.type == nullptr && project_[module].standard && std::exchange(has_plain, true)) continue;
      Entry entry = base;
      entry.result = Fit::exactly(*type);
      entry.pattern = entry.signature = base.title + "." + each.name;
      if (each.type != nullptr || !project_[module].standard) entry.title = entry.pattern;
      if (each.type != nullptr) {
        entry.pattern += "($)";
        entry.signature += "(" + to_string(*each.type) + ")";
        entry.operands.push_back(operand(each.type, each.name));
      }
      entries_.push_back(std::move(entry));
    }
  }

  const Project& project_;
  const Survey* survey_;
  std::vector<Entry>& entries_;
  TypeTable types_;
  std::map<ModuleId, std::string> prefixes_;
  std::map<const Node*, const Type*> aliases_;
  std::map<const Type*, std::string> enum_names_;
};

void add_unused_libraries(const LibraryUses& uses, std::vector<Entry>& entries) {
  if (uses.lines.empty()) return;
  Reader reader(uses.project, Project::main, nullptr, entries);
  for (const auto& [module, line] : uses.lines) {
    const std::size_t first = entries.size();
    reader.add_module(module, Entry::Group::Module);
    for (std::size_t k = first; k < entries.size(); ++k) entries[k].use = line;
  }
}

std::string starting_vector(std::string_view type, std::string_view name) {
  if (type == "{a: f32, b: f32, g: f32, r: f32}") return "draw.hex(0xffffff)";
  if (type == "{x: i32, y: i32}") return "ivec2(0, 0)";
  if (type == "{x: f32, y: f32, z: f32}") return "vec3(0, 0, 0)";
  if (type != "{x: f32, y: f32}") return "";
  if (name == "at" || name == "center" || name == "from") return "vec2(640, 360)";
  if (name == "to") return "vec2(740, 460)";
  return name == "size" ? "vec2(100, 100)" : "vec2(0, 0)";
}

}  // namespace

std::string doc_of(const Node& definition) {
  const std::vector<std::string>& lines = definition.gap.lines;
  std::size_t first = lines.size();
  while (first > (definition.gap.trailing ? 1U : 0U) && !lines[first - 1].empty()) --first;
  std::string doc;
  for (std::size_t i = first; i < lines.size(); ++i) {
    const std::size_t start = std::min(lines[i].find_first_not_of("# "), lines[i].size());
    if (start == lines[i].size() || lines[i].starts_with("#     ")) continue;  // A gap or an example.
    doc += (doc.empty() ? "" : " ") + lines[i].substr(start);
  }
  return doc;
}

std::vector<Entry> catalogue(const Project& project, NodeRef where, const Survey* survey) {
  const Module& module = project[where.module];
  std::vector<Entry> own;
  Reader reader(project, where.module, survey, own);
  std::set<std::string> used;
  std::set<std::string, std::less<>> taken;
  for (const auto& [use, id] : module.uses) {
    used.insert(project[id].key);
    reader.add_module(id, Entry::Group::Module);
  }
  for (const NodeIndex member : visible_from(module.graph, where.id)) {
    const Node& node = module.graph[member];
    if (node.name.empty() || node.kind == NodeKind::Output) continue;
    const bool fresh = node.kind == NodeKind::TypeAlias || taken.insert(node.name).second;
    if (fresh && node.id != where.id) reader.add(where.module, member, Entry::Group::Project);
  }
  add_unused_libraries(unused_library_modules(project, where.module, taken), own);

  std::vector<Entry> entries = language_entries();
  const Project& standard = standard_project();
  Reader library(standard, Project::main, nullptr, entries);
  library.add_module(Project::prelude, Entry::Group::Prelude);
  for (const auto& [use, id] : standard[Project::main].uses) {
    const bool known = used.contains(standard[id].key) || taken.contains(standard[id].name);
    if (!known) library.add_module(id, Entry::Group::Module);
  }
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.group != Entry::Group::Construct && taken.contains(entry.title);
  });
  entries.insert(entries.end(), std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
  for (Entry& entry : entries) {
    const bool is_canvas = entry.group == Entry::Group::Module && entry.title == "draw.canvas";
    if (is_canvas && !entry.operands.empty()) entry.operands.front().start = "vec2(1280, 720)";
  }
  return entries;
}

std::vector<Entry> parts_of(const Type& type) {
  std::vector<Entry> entries;
  for (const Field& field : type.fields) {
    const bool is_case = type.kind == TypeKind::Enum;
    entries.push_back({
        .group = Entry::Group::Part,
        .title = "." + field.name,
        .signature = field.name + ": " + (field.type != nullptr ? to_string(*field.type) : "bool"),
        .doc = is_case ? "Present only while the enum is in this case." : "This field of the record.",
        .pattern = "$." + field.name,
        .operands = {{Fit::exactly(type)}},
        .result = field.type != nullptr ? Fit::exactly(*field.type) : Fit{Fit::Bool, "bool"},
    });
  }
  return entries;
}

std::string spell_enum(const Project& project, ModuleId module, const Survey& survey, const Type& type) {
  std::string qualified = type.name;
  for (const auto& [alias, named] : survey.named_types) {
    if (named != &type || static_cast<std::size_t>(alias.module) >= project.modules.size()) continue;
    const Graph& graph = project[alias.module].graph;
    const auto node = std::ranges::find(graph.nodes, alias.id, &Node::id);
    if (node == graph.nodes.end()) continue;
    if (alias.module == module) return node->name;
    if (project[alias.module].standard) qualified = project[alias.module].name + "." + node->name;
    for (const auto& [use, id] : project[module].uses) {
      if (id == alias.module) qualified = project[module].graph[use].name + "." + node->name;
    }
  }
  return qualified;
}

std::string starting_value(const Type& type, std::string_view name, std::string_view enum_name) {
  const Fit fit = Fit::exactly(type);
  switch (fit.kinds) {
    case Fit::Bool: return "false";
    case Fit::Integer: return name == "ticks" ? "60" : name == "code" ? "0xffffff" : "0";
    case Fit::Float: return name == "radius" || name == "size" ? "40.0" : name == "opacity" ? "0.5" : "0.0";
    case Fit::Text: return "\"text\"";
    case Fit::Enum: {
      const Field* first = type.find("space");
      if (first == nullptr && !type.fields.empty()) first = &type.fields.front();
      const bool plain = first != nullptr && first->type == nullptr && !enum_name.empty();
      return plain ? fmt::format("{}.{}", enum_name, first->name) : "?";
    }
    case Fit::Array: return name == "points" ? "[vec2(0.0, 0.0), vec2(1.0, 1.0)]" : "?";
    case Fit::Grid: return "?";
    default: break;
  }
  if (std::string vector = starting_vector(fit.type, name); !vector.empty()) return vector;
  std::vector<std::string> fields;
  for (const Field& field : type.fields) {
    fields.push_back(fmt::format("{}: {}", field.name, starting_value(*field.type, field.name)));
  }
  const std::string record = fmt::format("{{{}}}", fmt::join(fields, ", "));
  return record.find('?') == std::string::npos ? record : "?";
}

}  // namespace toco::editor
