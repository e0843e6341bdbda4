#include "runtime/draw/shaper.h"

#include <dlfcn.h>
#include <hb.h>

namespace toco {
namespace {

void* library() {
  static void* const opened = dlopen("libharfbuzz.so.0", RTLD_NOW | RTLD_LOCAL);
  return opened;
}

template <class Function>
Function* find(const char* name) {
  return reinterpret_cast<Function*>(dlsym(library(), name));
}

/// Every release of that library has all the functions that are named here.
#define TOCO_HARFBUZZ(name) find<decltype(hb_##name)>("hb_" #name)

template <class T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

}  // namespace

struct Shaper::Handles {
  explicit Handles(std::span<const unsigned char> file)
      : blob(TOCO_HARFBUZZ(blob_create)(reinterpret_cast<const char*>(file.data()),
                                        static_cast<unsigned>(file.size()), HB_MEMORY_MODE_READONLY, nullptr,
                                        nullptr),
             TOCO_HARFBUZZ(blob_destroy)) {}

  Owner<hb_blob_t> blob;
  Owner<hb_face_t> face{TOCO_HARFBUZZ(face_create)(blob.get(), 0), TOCO_HARFBUZZ(face_destroy)};
  Owner<hb_font_t> font{TOCO_HARFBUZZ(font_create)(face.get()), TOCO_HARFBUZZ(font_destroy)};
  double unit = 1.0 / TOCO_HARFBUZZ(face_get_upem)(face.get());
};

bool Shaper::available() { return library() != nullptr; }

Shaper::Shaper(std::span<const unsigned char> file) : handles_(std::make_unique<Handles>(file)) {}
Shaper::~Shaper() = default;

double Shaper::shape(std::string_view line, std::vector<PlacedGlyph>& glyphs) {
  const Owner<hb_buffer_t> buffer(TOCO_HARFBUZZ(buffer_create)(), TOCO_HARFBUZZ(buffer_destroy));
  if (line.ends_with('\r')) line.remove_suffix(1);
  TOCO_HARFBUZZ(buffer_add_utf8)(buffer.get(), line.data(), static_cast<int>(line.size()), 0, -1);
  // Left unset, the language would come from the machine's locale.
  TOCO_HARFBUZZ(buffer_set_language)(buffer.get(), TOCO_HARFBUZZ(language_from_string)("und", -1));
  TOCO_HARFBUZZ(buffer_guess_segment_properties)(buffer.get());
  TOCO_HARFBUZZ(shape)(handles_->font.get(), buffer.get(), nullptr, 0);

  unsigned count = 0;
  const hb_glyph_info_t* ids = TOCO_HARFBUZZ(buffer_get_glyph_infos)(buffer.get(), &count);
  const hb_glyph_position_t* places = TOCO_HARFBUZZ(buffer_get_glyph_positions)(buffer.get(), nullptr);
  const double unit = handles_->unit;
  double width = 0;
  glyphs.clear();
  for (unsigned i = 0; i < count; ++i) {
    glyphs.push_back({ids[i].codepoint, {width + places[i].x_offset * unit, -places[i].y_offset * unit}});
    width += places[i].x_advance * unit;
  }
  return width;
}

}  // namespace toco
