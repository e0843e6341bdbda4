// Line breaking, in the manner of Oppen's printer: a flat list of words, groups and places to break.
//
// The parser records each break that is taken here, and the printer then forces it. No rule may therefore
// break more because other breaks have become forced; that is what makes formatting idempotent.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::syntax {

inline constexpr std::size_t line_width = 110;

/// When a group breaks as a whole.
enum class Group : std::uint8_t {
  List,   ///< If it does not fit on the line, or has a forced break anywhere inside.
  Arms,   ///< If it does not fit on the line, and has no forced break inside.
  Loose,  ///< Never: its breaks decide for themselves.
};

/// A place where a line may end.
struct Break {
  enum class When : std::uint8_t {
    WithGroup,  ///< If its group breaks.
    Fill,       ///< If what follows, up to the group's next break, does not fit.
    Overflow,   ///< If the rest of the group is one line that does not fit.
    Helps,      ///< The same, but only if it does fit on the next line.
  };
  enum class Blanks : std::uint8_t { Keep, DropLeading, DropTrailing, Drop };

  When when = When::WithGroup;
  std::string_view flat = " ";  ///< What stands here if the line goes on.
  bool forced = false;
  bool alone = false;   ///< Forcing it does not break its group.
  bool closes = false;  ///< A closing bracket follows, so the next line is not indented.
  bool comma = false;   ///< A comma ends the line, if the group breaks.
  Blanks blanks = Blanks::Drop;
  const graph::Gap* gap = nullptr;  ///< Its comments force the break.
};

bool has_comments(const graph::Gap& gap);

class Layout {
 public:
  void text(std::string_view text);

  /// Opens a group, whose breaks indent by one step from the line on which it starts. If `flush`, they do not
  /// indent when the group starts that line. Returns a handle for `hug`.
  std::size_t begin(Group group, bool flush = false);
  void end();
  void add(const Break& where);

  /// Lets an open list stay unbroken if it fits up to the next break from here; the rest breaks by itself.
  void hug(std::size_t group);

  /// Appends the lines so far to `text`, and starts afresh. All groups must have ended, after a forced break.
  /// Blank lines at the start are dropped only if `text` is empty.
  void flush(std::string& text);

 private:
  class Writer;
  enum class Kind : std::uint8_t { Text, Begin, End, Break };

  struct Item {
    Kind kind = Kind::Text;
    Group group = Group::Loose;
    bool flush = false;
    bool forced_itself = false;  ///< One of the group's own breaks is forced.
    std::size_t offset = 0;      ///< Where it starts in `flat_`.
    std::size_t column = 0;      ///< The same in characters.
    std::size_t until = 0;       ///< A group's end or hug; a break's successor in its group, or that end.
    Break where;
  };

  struct Open {
    std::size_t begin;
    std::size_t last_break;  ///< 0 if none.
  };

  void push(Item item, std::string_view flat);

  std::string flat_;  ///< Everything on one line.
  std::size_t characters_ = 0;
  std::vector<Item> items_;
  std::vector<Open> open_;
};

}  // namespace toco::syntax
