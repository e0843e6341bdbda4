// All that can be added to a graph, and how to search it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/inspect/survey.h"

namespace toco::editor {

/// How well `query` abbreviates `candidate`; higher is better, and none if its letters do not all occur in
/// order. Case and the query's spaces do not count. The starts of words and unbroken runs count most.
std::optional<int> fuzzy_score(std::string_view query, std::string_view candidate);

/// The types that an operand takes, or that a result may have.
struct Fit {
  enum Kinds : std::uint16_t {
    Bool = 1,
    Integer = 2,
    Float = 4,
    Vector = 8,  ///< A record of numbers.
    Text = 16,
    Record = 32,  ///< Any other.
    Enum = 64,
    Array = 128,
    Grid = 256,
    Number = Integer | Float,
    Numeric = Number | Vector,
    Items = Array | Grid,
    Any = 511,
  };
  std::uint16_t kinds = Any;
  std::string type;  ///< The only one, as `to_string` gives it; or empty.

  static Fit exactly(const Type& type);
  /// 0 if the type does not fit, and otherwise more the more particular the fit is. A number that is still
  /// `untyped` fits other number types too.
  [[nodiscard]] int score(const Type& candidate, bool untyped = false) const;
};

struct Entry {
  enum class Group : std::uint8_t { Part, Project, Construct, Operator, Builtin, Prelude, Module };
  struct Operand {
    Fit fit;
    std::string start = "?";  ///< What it holds until it is wired.
  };

  Group group = Group::Construct;
  std::string title;     ///< `draw.rect`, `+`, `Select`.
  std::string keywords;  ///< Other words that find it.
  std::string signature;
  std::string doc;
  std::string pattern;  ///< Toco, with a `$` for each operand.
  std::vector<Operand> operands;
  std::optional<Fit> result;            ///< None for what gives no wire, such as an output.
  std::optional<graph::StableId> wire;  ///< The definition in scope whose value this is.
  std::string use;  ///< The line that its module needs, for one of a library that is not used yet.

  /// What to give `AddText`. The operand `fed` is its first hole.
  [[nodiscard]] std::string text(std::optional<std::size_t> fed = {}) const;
  /// The operand that a wire of that type, which is null if it is not known, would best feed.
  [[nodiscard]] std::optional<std::size_t> operand_for(const Type* type, bool untyped = false) const;
};

/// The constructs of the language, its operators and its built-in functions.
const std::vector<Entry>& language_entries();
/// One sentence.
std::string doc_of(graph::Op op);
/// The comment just above a definition, as one paragraph, without its examples.
std::string doc_of(const graph::Node& definition);

/// Every entry for a canvas or frame: the language's, the prelude's, those of each standard module, used or
/// not, of the libraries, and of the other modules in use, and the definitions in scope. `survey` may be
/// null.
std::vector<Entry> catalogue(const Project& project, NodeRef where, const Survey* survey);

/// An entry for each field or case of a wire of this type.
std::vector<Entry> parts_of(const Type& type);

/// How `module` writes an enum type of the survey: `Phase`, `input.Key`.
std::string spell_enum(const Project& project, ModuleId module, const Survey& survey, const Type& type);

/// A literal of that type for an operand of that name, or `?`. `enum_name` is for an enum.
std::string starting_value(const Type& type, std::string_view name, std::string_view enum_name = {});

/// The wire that a search began with, if any.
struct Wanted {
  enum class End : std::uint8_t {
    None,
    Operand,  ///< The entry is to take the wire.
    Result,   ///< The entry is to give it.
  };
  End end = End::None;
  const Type* type = nullptr;  ///< Null if it is not known.
  bool untyped = false;
};

/// The positions of the entries that match and fit, the best first.
std::vector<std::size_t> search(const std::vector<Entry>& entries, std::string_view query,
                                const Wanted& wanted = {});

}  // namespace toco::editor
