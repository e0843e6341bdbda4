// Plain data as bytes that hold no address. One function template can list a struct's fields for both ways.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "vm/error.h"

namespace toco {

template <class T>
concept FlatNumber = std::is_integral_v<T> || std::is_enum_v<T>;

/// Appends numbers as LEB128, and texts and lists after their lengths.
class FlatWriter {
 public:
  template <class... Parts>
  void operator()(const Parts&... parts) {
    (put(parts), ...);
  }

  std::string bytes;

 private:
  template <FlatNumber T>
  void put(T number) {
    auto rest = static_cast<std::uint64_t>(number);
    for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }
  void put(std::string_view text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::optional<T>& maybe) {
    put(maybe.has_value());
    if (maybe) put(*maybe);
  }
};

/// Reads what a `FlatWriter` wrote. A `std::string_view` that it fills points into its bytes.
/// It throws `Error` at their end.
class FlatReader {
 public:
  explicit FlatReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Parts>
  void operator()(Parts&... parts) {
    (get(parts), ...);
  }

  template <class T>
  T next() {
    T part{};
    get(part);
    return part;
  }

  /// The length of a list, each of whose items takes a byte or more.
  std::size_t count() {
    const auto length = next<std::size_t>();
    require(length);
    return length;
  }

 private:
  void require(std::size_t length) const {
    if (length > rest_.size()) throw Error("the compiled program is cut short or damaged");
  }
  std::string_view take(std::size_t length) {
    require(length);
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  template <FlatNumber T>
  void get(T& number) {
    std::uint64_t whole = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1)[0]);
      whole |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    number = static_cast<T>(whole);
  }
  void get(std::string_view& text) { text = take(count()); }
  void get(std::string& text) { text = take(count()); }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(count());
    for (T& item : items) get(item);
  }
  template <class T>
  void get(std::optional<T>& maybe) {
    if (next<bool>()) get(maybe.emplace());
  }

  std::string_view rest_;
};

}  // namespace toco
