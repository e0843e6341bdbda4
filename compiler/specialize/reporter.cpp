#include "compiler/specialize/reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/graph/near_name.h"
#include "compiler/graph/vector_names.h"
#include "compiler/ir/source.h"
#include "compiler/quote/sealed.h"

namespace toco::specialize {
namespace {

constexpr std::size_t max_calls_shown = 8;
constexpr std::size_t max_names_shown = 12;

bool defines_type(const graph::Graph& graph, std::string_view name) {
  return std::ranges::any_of(graph[graph::Graph::root].members, [&](graph::NodeIndex item) {
    return graph[item].kind == graph::NodeKind::TypeAlias && graph[item].name == name;
  });
}

/// Calls vectors by their names, unless the module hides those with types of its own.
void name_vectors(std::string& text, const graph::Graph& module) {
  for (const auto& [spelling, name] : graph::vector_names) {
    std::size_t at = text.find(spelling);
    if (at == std::string::npos || defines_type(module, name)) continue;
    for (; at != std::string::npos; at = text.find(spelling, at)) text.replace(at, spelling.size(), name);
  }
}

}  // namespace

ir::OriginId Reporter::user_origin(ir::OriginId origin) const {
  return ir::user_origin(project_, builder_.module(), origin);
}

void Reporter::report(ir::OriginId origin, DiagCode code, std::string message, std::string fix,
                      std::vector<Note> notes) {
  const auto& origins = builder_.module().origins;
  const Place& inner = origins[origin].place;
  if (silent_ || (is_warning(code) && project_[inner.module].standard)) return;
  const ir::OriginId shown = user_origin(origin);
  const Place& place = origins[shown].place;
  if (!reported_.emplace(place.module, place.location, code).second) return;
  // The errors of sealed code are values, which states keep and hashes cover, so their words change as seldom
  // as can be.
  if (!is_warning(code) && !quoting::is_sealed(project_)) {
    name_vectors(message, project_[place.module].graph);
    name_vectors(fix, project_[place.module].graph);
  }
  if (shown != origin) notes.push_back({inner, "it arose here, in the library"});
  std::size_t calls = 0;
  for (ir::OriginId at = origins[shown].caller; at != ir::OriginId{}; at = origins[at].caller) {
    const bool outermost = origins[at].caller == ir::OriginId{};
    if (++calls < max_calls_shown) {
      notes.push_back({origins[at].place, "in this call"});
    } else if (outermost) {
      notes.push_back({origins[at].place, fmt::format("in this call, the outermost of {}", calls)});
    }
  }
  diagnostics_.push_back({code, place, std::move(message), std::move(fix), std::move(notes)});
}

void Reporter::fail(DiagCode code, std::string message, std::string fix, std::vector<Note> notes) {
  report(builder_.origin, code, std::move(message), std::move(fix), std::move(notes));
  throw Failed{};
}

std::string suggest(std::string_view wanted, const std::vector<std::string>& candidates,
                    std::string otherwise) {
  const std::optional<std::string> near = near_name(wanted, candidates);
  return near ? fmt::format("did you mean `{}`?", *near) : std::move(otherwise);
}

std::string quoted_list(const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k == max_names_shown) return fmt::format("{} and {} more", list, names.size() - k);
    if (k > 0) list += k + 1 == names.size() ? " and " : ", ";
    list += "`" + names[k] + "`";
  }
  return names.empty() ? "none" : list;
}

}  // namespace toco::specialize
