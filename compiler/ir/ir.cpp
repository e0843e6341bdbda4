#include "compiler/ir/ir.h"

namespace toco::ir {

LayoutId Module::layout(const std::vector<Scalar>& columns) {
  const auto [entry, added] = layout_ids_.try_emplace(columns, static_cast<LayoutId>(info.layouts.size()));
  if (added) info.layouts.push_back(columns);
  return entry->second;
}

std::size_t Module::intern(Data constant) {
  const auto [entry, added] = data_ids_.try_emplace({constant.layout, constant.bytes}, data.size());
  if (added) {
    constant.cache_offset = add_cache({Scalar::Ref});
    data.push_back(std::move(constant));
  }
  return entry->second;
}

std::size_t Module::add_slot(std::size_t leaves) {
  const std::size_t offset = info.memory_words;
  info.memory_words += 1 + leaves;
  return offset;
}

std::size_t Module::add_cache(std::vector<Scalar> leaves) {
  const std::size_t offset = add_slot(leaves.size());
  info.caches.push_back({std::move(leaves), offset});
  return offset;
}

std::int32_t Module::site(OriginId origin) const {
  const auto found = sites.find(origin);
  return found == sites.end() ? -1 : found->second;
}

}  // namespace toco::ir
