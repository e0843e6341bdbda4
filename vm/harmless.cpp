#include "vm/harmless.h"

#include <utf8proc.h>

namespace toco {

ShownCharacter take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  const std::string_view bytes = text.substr(0, length > 0 ? length : 1);
  text.remove_prefix(bytes.size());
  if (bytes == "\t") return {"  ", 2};
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  if (length <= 0 || reorders || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) return {"\uFFFD", 1};
  return {bytes, utf8proc_charwidth(code)};
}

std::string harmless(std::string_view text) {
  std::string result;
  while (!text.empty()) result += take_character(text).shown;
  return result;
}

}  // namespace toco
