#pragma once

#include <string>
#include <string_view>

namespace toco {

/// Two lowercase digits for each byte.
std::string hex_digits(std::string_view bytes);

}  // namespace toco
