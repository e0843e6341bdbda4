// What the files that call FreeType share. No header includes this one.
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include <cmath>
#include <memory>

#include "vm/error.h"

namespace toco::freetype {

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class T, auto destroy>
using Owner = std::unique_ptr<T, Destroy<destroy>>;

using Library = Owner<FT_LibraryRec_, FT_Done_FreeType>;

/// A library is for one thread at a time.
inline Library start() {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) throw Error("FreeType could not start");
  return Library(library);
}

inline FT_F26Dot6 to_fixed(double pixels) { return std::lround(pixels * 64); }

}  // namespace toco::freetype
