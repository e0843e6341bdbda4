// JSON as it was written, before it meets a type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace toco {

/// `parse_json` refuses deeper nesting.
constexpr std::size_t max_json_depth = 1000;

/// A JSON value. Numbers keep their digits, so that each is rounded only once, to the type that it is read
/// as. Objects keep their order, and any repeated keys.
struct Json {
  enum class Kind : std::uint8_t { Null, Bool, Number, String, List, Object };

  Kind kind = Kind::Null;
  std::string text;  ///< A string's content, or how a number, `true`, `false` or `null` is spelled.
  std::string key;   ///< Its name, if it is a member of an object.
  std::vector<Json> items;
};

/// @throws Error, naming the place, if `text` is not one JSON value.
Json parse_json(std::string_view text);

/// A few words for a message: `the text "abc"`, `1.5`, `a list`.
std::string describe(const Json& json);

/// A user's text for a message: in quotes, escaped as in JSON, and cut short.
std::string quote(std::string_view text);

}  // namespace toco
