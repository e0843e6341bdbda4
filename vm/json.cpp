#include "vm/json.h"

#include <fmt/core.h>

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

class Builder final : public nlohmann::json::json_sax_t {
 public:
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
    throw Error(fmt::format("this is not valid JSON at column {}: {}", column, reason_of(error.what())));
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
  Builder builder;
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
