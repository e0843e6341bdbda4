#include "vm/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "vm/error.h"
#include "vm/format.h"

namespace toco {
namespace {

constexpr std::size_t longest_quote = 60;

/// The library's message without its number, its line and its copy of the input, which may be huge or
/// unprintable.
std::string reason_of(std::string_view message) {
  if (message.find("number overflow") != std::string_view::npos)
    return "the number is too large for any type";
  if (const std::size_t dash = message.find(" - "); dash != std::string_view::npos)
    message.remove_prefix(dash + 3);
  message = message.substr(0, message.find("; last read"));
  if (message != "invalid literal") return std::string(message);
  return R"(expected a value such as true, false, 1.5, "text" or "nan"; texts and names take double quotes)";
}

/// Advice for the slips that people and other programs often make, if the fault at `column` is one of them.
std::string_view common_slip(std::string_view text, std::size_t column) {
  const std::size_t at = std::min(column - 1, text.size());
  const std::string_view rest = text.substr(at);
  if (rest.starts_with('#') || rest.starts_with("//") || rest.starts_with("/*"))
    return "JSON has no comments";
  if (rest.starts_with("```")) return "remove this Markdown fence";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
    return R"(write "nan", "inf" or "-inf", in quotes)";
  const std::string_view before = text.substr(0, at);
  const bool after_comma = before.substr(0, before.find_last_not_of(" \t\n") + 1).ends_with(',');
  return after_comma && (rest.starts_with('}') || rest.starts_with(']')) ? "remove the last comma" : "";
}

/// The place of a byte, which is counted from 1. A text of one line has only columns.
std::string place_of(std::string_view text, std::size_t byte) {
  if (text.find('\n') == std::string_view::npos) return fmt::format("column {}", byte);
  const std::string_view before = text.substr(0, byte - 1);
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     byte - (before.rfind('\n') + 1));
}

class Builder final : public nlohmann::json::json_sax_t {
 public:
  explicit Builder(std::string_view text) : text_(text) {}

  Json take() { return std::move(open_.front().items.front()); }

  bool null() override { return add(Json::Kind::Null, "null"); }
  bool boolean(bool value) override { return add(Json::Kind::Bool, value ? "true" : "false"); }
  // The library reports an integer as signed only if it is written with a minus.
  bool number_integer(number_integer_t value) override {
    return add(Json::Kind::Number, value == 0 ? "-0" : std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Json::Kind::Number, std::to_string(value));
  }
  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    return add(Json::Kind::Number, digits);
  }
  bool string(string_t& text) override { return add(Json::Kind::String, std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Json::Kind::Object); }
  bool end_object() override { return close(); }
  bool start_array(std::size_t /*size*/) override { return open(Json::Kind::List); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t column, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view slip = common_slip(text_, column);
    const std::string reason = slip.empty() ? reason_of(error.what()) : std::string(slip);
    throw Error(fmt::format("this is not valid JSON at {}: {}", place_of(text_, column), reason));
  }

 private:
  bool add(Json::Kind kind, std::string text) {
    open_.back().items.push_back({.kind = kind, .text = std::move(text), .key = std::exchange(key_, {})});
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() > max_json_depth) {
      throw Error(fmt::format("lists and objects are nested past the limit of {} levels", max_json_depth));
    }
    open_.push_back({.kind = kind, .key = std::exchange(key_, {})});
    return true;
  }

  bool close() {
    open_[open_.size() - 2].items.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<Json> open_ = std::vector<Json>(1);  ///< The first only holds the result.
  std::string key_;
};

}  // namespace

Json parse_json(std::string_view text) {
  // The library would take a zero byte for the end, and ignore the rest.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Error(
        fmt::format("this is not valid JSON at column {}: a zero byte; is this a text file?", zero + 1));
  }
  Builder builder(text);
  nlohmann::json::sax_parse(text, &builder);
  return builder.take();
}

std::string describe(const Json& json) {
  if (json.kind == Json::Kind::List) return "a list";
  if (json.kind == Json::Kind::Object) return "an object";
  if (json.kind == Json::Kind::String) return "the text " + quote(json.text);
  return json.text.size() > longest_quote ? json.text.substr(0, longest_quote) + "..." : json.text;
}

std::string quote(std::string_view text) {
  std::string quoted;
  append_json_string(quoted, text.substr(0, longest_quote));
  return text.size() > longest_quote ? quoted + "..." : quoted;
}

}  // namespace toco
