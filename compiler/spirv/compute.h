// The frame of a compute shader, and the passes that hold none of the user's code.
#pragma once

#include "compiler/spirv/launchable.h"

namespace toco::spirv {

inline const Slot status_slot{kernels::StatusSlot, "status"};
inline const Slot from_slot{kernels::FromSlot, "from"};
inline const Slot to_slot{kernels::ToSlot, "to"};
inline const Slot key_slot{kernels::KeySlot, "keys"};

/// The layout of a buffer of plain words.
inline constexpr std::array one_word{Scalar::U32};

/// The columns of a sort's entries: the index of an item, and then its key's rank, the greater half first.
std::span<const Scalar> entry_columns(Scalar key);

/// A compute shader whose `main` is open.
class Compute {
 public:
  /// With one size, invocation `i` takes an item, or if `in_runs` those from `first` up to `end`. With more,
  /// `i` is the index of the item at `x`, `y` and `z`.
  Compute(Bytes bytes, std::size_t rank, bool in_runs = false);

  /// `kernels::Pass::sizes`, and `run`.
  std::string size(std::size_t axis);
  std::string run();
  Shader finish(std::string_view name);

  ShaderText text;
  Code code;
};

/// The two passes of a scan of `FromSlot`: the total of each run, and the totals within each run.
Shader total_runs(Bytes bytes, std::span<const Scalar> columns, std::span<const std::optional<ir::Op>> joins);
Shader spread_totals(Bytes bytes, std::span<const Scalar> columns,
                     std::span<const std::optional<ir::Op>> joins);
/// Moves each kept item of `FromSlot` to its place in the output.
Shader pack(Bytes bytes, std::span<const Scalar> columns, const Slot& output);
/// The passes of a sort: entries for the keys, the merging of runs of entries, and the items in their order.
Shader rank_keys(Bytes bytes, Scalar key, const Slot& keys);
Shader merge_entries(Scalar key);
Shader gather(Bytes bytes, std::span<const Scalar> columns, const Slot& items, const Slot& output);
/// Finds the last update of each item.
Shader claim_items();

}  // namespace toco::spirv
