#pragma once

#include <string>
#include <string_view>

#include "vm/type.h"

namespace toco {

/// Appends the language's `text(x)` of the value whose leaves are `words`. With `decimals` of 0 or more it
/// is `"{x:.decimals}"`: every number in the value gets that many decimals.
void append_text(std::string& out, const Type& type, const Word* words, int decimals = -1);

/// Appends the value as JSON. Invalid UTF-8 in texts becomes U+FFFD.
void append_json(std::string& out, const Type& type, const Word* words);

/// Appends `bytes` as a JSON string, in quotes. Invalid UTF-8 becomes U+FFFD.
void append_json_string(std::string& out, std::string_view bytes);

}  // namespace toco
