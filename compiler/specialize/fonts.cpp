// `font_table(font)`: what a program needs to measure a text.
#include "compiler/specialize/specializer.h"

namespace toco::specialize {

const Value* Specializer::font_table(const Value* font) { return font; }

}  // namespace toco::specialize
