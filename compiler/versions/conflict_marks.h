// A conflict is a comment in the program itself, so it goes wherever the program does, and undo covers it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"

namespace toco::versions {

struct ConflictMark {
  enum class Kind : std::uint8_t {
    BothChanged,    ///< The statement is ours, and `text` is theirs.
    OursRemoved,    ///< The statement is theirs.
    TheirsRemoved,  ///< The statement is ours.
    NameTaken,      ///< It or a part of it gave up a name, as `text` says.
    Asset,  ///< At the end of the main module. `text` has two lines: the path, and the hash of theirs.
  };
  Kind kind = Kind::BothChanged;
  std::string text;  ///< Each line ends in a line break.
};

/// What happened, as a clause.
std::string_view describe(ConflictMark::Kind kind);

void add_mark(graph::Gap& gap, const ConflictMark& mark);
std::vector<ConflictMark> marks_in(const graph::Gap& gap);
/// Takes out the mark at that position of `marks_in`.
void remove_mark(graph::Gap& gap, std::size_t position);

}  // namespace toco::versions
