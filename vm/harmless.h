// Users' text, made safe for a terminal.
#pragma once

#include <string>
#include <string_view>

namespace toco {

/// One character as a terminal may show it.
struct ShownCharacter {
  std::string_view shown;
  int width = 0;  ///< In columns.
};

/// Takes the first character off `text`, which must have one.
ShownCharacter take_character(std::string_view& text);

/// The text with control characters and invalid UTF-8 replaced, so that it cannot steer a terminal.
std::string harmless(std::string_view text);

}  // namespace toco
