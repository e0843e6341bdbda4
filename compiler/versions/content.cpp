#include "compiler/versions/content.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "compiler/text/load.h"
#include "compiler/text/parse.h"
#include "compiler/versions/tree.h"
#include "vm/hex.h"

namespace toco::versions {

const StoredModule* Content::find(std::string_view key) const {
  const auto found = std::ranges::find(modules, key, &StoredModule::key);
  return found == modules.end() ? nullptr : &*found;
}

const StoredModule* Content::counterpart(const Content& other, const StoredModule& module) const {
  if (&module == other.modules.data()) return modules.empty() ? nullptr : modules.data();
  const StoredModule* found = find(module.key);
  return found == modules.data() ? nullptr : found;
}

const Graph& graph_of(const StoredModule* module) {
  static const Graph empty{.nodes = {{.kind = NodeKind::Module}}};
  return module != nullptr ? module->graph : empty;
}

store::Value program_of(std::vector<StoredModule> modules, const std::filesystem::path& file,
                        const std::vector<std::string>& closed) {
  Diagnostics ignored;
  return program_value(load_linked(std::move(modules), ignored, file, closed));
}

bool mentions(const std::vector<StoredModule>& modules, const std::string& asset) {
  const std::string name = asset.substr(asset.rfind('/') + 1);
  return std::ranges::any_of(modules, [&](const StoredModule& module) {
    return !module.standard && std::ranges::any_of(module.graph.nodes, [&](const Node& node) {
      return node.kind == NodeKind::Text && node.text.ends_with(name);
    });
  });
}

Graph parse_whole(const std::string& text, const std::filesystem::path& file) {
  Diagnostics diagnostics;
  Graph graph = syntax::parse(text, ModuleId{}, diagnostics);
  for (const Diagnostic& fault : diagnostics) {
    if (fault.code > DiagCode::Limit) continue;
    throw Unreadable(fmt::format("{}:{}:{}: {}; mend that first", file.string(), fault.place.location.line,
                                 fault.place.location.column, fault.message));
  }
  return graph;
}

std::string hex_of(const store::Hash& hash) { return hex_digits(store::view(hash)); }

std::optional<store::Hash> hash_from_hex(std::string_view digits) {
  store::Hash hash{};
  if (digits.size() != 2 * hash.size()) return std::nullopt;
  for (char& byte : hash) {
    unsigned char value = 0;
    if (std::from_chars(digits.data(), digits.data() + 2, value, 16).ptr != digits.data() + 2)
      return std::nullopt;
    byte = static_cast<char>(value);
    digits.remove_prefix(2);
  }
  return hash;
}

std::vector<Definition> find_definitions(const Content& content, std::string_view name) {
  std::vector<Definition> found;
  // The main module needs no prefix, and is asked first.
  for (const bool prefixed : {false, true}) {
    for (std::size_t m = 0; m < content.modules.size() && found.empty(); ++m) {
      const StoredModule& module = content.modules[m];
      if (module.standard || (prefixed && !name.starts_with(module.name + "."))) continue;
      const std::string_view path = name.substr(prefixed ? module.name.size() + 1 : 0);
      const Tree tree(module.graph);
      for (std::size_t k = 0; k < module.graph.nodes.size(); ++k) {
        const NodeIndex node = node_at(k);
        if (is_statement(tree[node].kind) && path.ends_with(name_of(module.graph, node)) &&
            tree.path(node) == path)
          found.push_back({m, node});
      }
    }
  }
  return found;
}

}  // namespace toco::versions
