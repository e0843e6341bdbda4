#include "vm/assets/font.h"

namespace toco::assets {
namespace {

constexpr std::uint32_t regular[] = {
#include "vm/assets/inter/regular.inc"
};
constexpr std::uint32_t heavy[] = {
#include "vm/assets/inter/bold.inc"
};

}  // namespace

Measures built_in_measures(bool bold) { return bold ? Measures(heavy) : Measures(regular); }

}  // namespace toco::assets
