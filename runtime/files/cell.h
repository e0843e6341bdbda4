// The words that people and spreadsheets write for single values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/json.h"
#include "vm/type.h"

namespace toco::files {

/// What stands before a number's decimals. The other mark may group its thousands.
enum class DecimalMark : std::uint8_t { Unknown, Point, Comma };

/// Without the blanks around it, no-break spaces included.
std::string_view trim(std::string_view text);

/// A name as it is compared: in small letters, and with only its letters and digits.
std::string plain_name(std::string_view name);

/// The mark that a number shows that it uses: `1,5` and `1.234,5` tell, and `15` and `1,234` do not.
DecimalMark mark_shown_by(std::string_view cell);

/// The type's zero.
Json zero_json(const Type& type);

/// What a cell means as a value of that type, ready for `read_value`, which also refuses what is wrong with
/// it. An empty cell is zero, and an array or a record is JSON. `usual` is the mark to assume for a float
/// where the file's own, `known`, is unknown.
/// @throws Error if a number could mean two things, or JSON is not valid.
Json cell_json(std::string_view cell, const Type& type, DecimalMark known, DecimalMark usual);

}  // namespace toco::files
