// A machine's states and own inputs, as rows that another thread can show.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph-editor/time/typed_value.h"
#include "vm/machine.h"

namespace toco::editor::time {

/// How many items of an array are listed at once.
constexpr std::int32_t items_per_page = 50;

/// The rows that are unfolded, by their paths. For an array, the number is the first item to list.
using Unfolded = std::map<std::string, std::int32_t>;

/// A state or a part of one.
struct StatePlace {
  std::string state;
  Steps steps;
  std::string path;  ///< Such as `balls[3].at`.
  friend bool operator==(const StatePlace&, const StatePlace&) = default;
};

struct ValueRow {
  StatePlace place;
  std::string label;
  std::string type;
  TypeKind kind = TypeKind::Bool;
  std::string value;               ///< Empty if there is none yet, as `has_value` tells.
  bool has_value = true;           ///< A state has none before its first tick, unless that is a constant.
  bool is_whole = true;            ///< `value` is not cut short, so `parse_value` reads it back.
  std::vector<std::string> cases;  ///< Of an enum.
  std::int32_t parts = 0;          ///< Its fields or items, or 1 for a payload.
  bool is_event = false;
  friend bool operator==(const ValueRow&, const ValueRow&) = default;
};

struct StateTable {
  std::int32_t tick = 0;  ///< The one that starts with these values.
  std::vector<ValueRow> states;
  std::vector<ValueRow> inputs;
  friend bool operator==(const StateTable&, const StateTable&) = default;
};

/// Its time follows the number of rows, and not the size of the states.
StateTable tabulate(const Machine& machine, const Unfolded& unfolded);

/// What the coming tick finds in a state, or null if it works that out itself.
const Word* coming_value(const Machine& machine, const StateSlot& state);

}  // namespace toco::editor::time
