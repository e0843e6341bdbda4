#include "runtime/draw/png.h"

#include <stb_image_write.h>

#include <string>

#include "vm/error.h"
#include "vm/text_file.h"

namespace toco {

void write_png(const Bitmap& bitmap, const std::filesystem::path& path) {
  std::string file;
  const auto append = [](void* context, void* data, int size) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data),
                                               static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(append, &file, bitmap.size.width, bitmap.size.height, 4, bitmap.bytes.data(),
                             0) == 0) {
    throw Error("there is not enough memory to encode " + path.string());
  }
  replace_file(path, file);
}

}  // namespace toco
