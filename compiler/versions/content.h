// All that a version remembers.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/project_file.h"
#include "vm/store/encoding.h"

namespace toco::versions {

/// Hashes, by a path or a name.
using Hashes = std::map<std::string, store::Hash>;

struct Content {
  std::vector<StoredModule> modules;  ///< The main one first. None for the start of all history.
  Hashes assets;                      ///< With the libraries, under the paths of their lock files.

  /// This content's version of a module of `other`, or null. Main modules go together whatever their names.
  [[nodiscard]] const StoredModule* counterpart(const Content& other, const StoredModule& module) const;
  [[nodiscard]] const StoredModule* find(std::string_view key) const;
};

/// The module's graph, or an empty one for null.
const graph::Graph& graph_of(const StoredModule* module);

/// The `program_value` of these modules, without those that nothing uses. One that they lack is looked for
/// beside `file`, unless its key starts with one of `closed`.
store::Value program_of(std::vector<StoredModule> modules, const std::filesystem::path& file,
                        const std::vector<std::string>& closed = {});

/// Whether a text in the user's modules ends in the name of that asset's file.
bool mentions(const std::vector<StoredModule>& modules, const std::string& asset);

/// A text has a syntax error.
class Unreadable : public Error {
 public:
  using Error::Error;
};

/// The graph of a decoded text, which messages say is in `file`.
/// @throws Unreadable
graph::Graph parse_whole(const std::string& text, const std::filesystem::path& file);

std::string hex_of(const store::Hash& hash);
std::optional<store::Hash> hash_from_hex(std::string_view digits);

/// A definition, in one of a content's modules.
struct Definition {
  std::size_t module = 0;
  graph::NodeIndex node{};
};

/// Those with this name: `slide`, `slide.front` for one inside it, or `enemies.spawn` for one of a module. A
/// state shares its name with its `next`, and perhaps with an output.
std::vector<Definition> find_definitions(const Content& content, std::string_view name);

}  // namespace toco::versions
