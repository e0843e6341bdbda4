// What generated code calls. Arguments are borrowed and results owned, as in array_ops.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/program.h"
#include "vm/workers.h"

namespace toco {

extern "C" {
/// A constant array, made from `bytes` on first use and then kept in a cache slot. The result is borrowed.
Array* toco_data(Frame* frame, std::size_t cache_offset, const Layout* layout, std::int32_t length,
                 const char* bytes);
/// An array of the present ones of `count` items. Each is a flag word and then its leaves.
Array* toco_literal(Frame* frame, const Layout* layout, const Word* items, std::int32_t count);
Array* toco_format(Frame* frame, std::size_t type, std::int32_t decimals, const Word* leaves);
/// An array for a kernel to fill: `spare`, if it has these sizes and only the caller refers to it.
Array* toco_allocate(Frame* frame, const Layout* layout, std::int32_t width, std::int32_t height,
                     std::int32_t depth, Array* spare);
/// Runs a task that appends at most one item for each of `count` indices to the array whose address is the
/// first word of `environment`. The task may write a vector's worth past the last item.
Array* toco_collect(Frame* frame, const Layout* layout, std::int32_t count, Task task, void* environment);
}

struct EntryPoint {
  std::string_view name;
  void* address;
};

/// Every function that generated code may call, for linking it in this process.
std::span<const EntryPoint> entry_points();

}  // namespace toco
