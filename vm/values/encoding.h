// The language's `value`, as the bytes that a program holds it in. Equal values have equal bytes, so states
// that hold them are compared, hashed and saved as texts are.
//
// None is no bytes at all. Any other value is a tag and then: eight bytes for a number; a length and bytes
// for a text, blob or symbol; or a cell's depth, count and length, and its items. In a cell with keys, each
// item follows the length and bytes of its key. All is little-endian, and since saved games hold it, it never
// changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace toco::values {

enum class Kind : std::uint8_t { None, Bool, Number, Text, Blob, Symbol, Cell };

/// Only a negative integer is a `std::int64_t`.
using Number = std::variant<std::uint64_t, std::int64_t, double>;

/// How deep cells may nest.
constexpr int max_depth = 512;
constexpr std::size_t max_bytes = std::size_t{256} << 20;

struct Entry;

/// Reads a value whose bytes another keeps. Bytes that are no value, as in a damaged file, read as none. An
/// accessor of another kind gives a zero.
class View {
 public:
  View() = default;
  /// The value that `bytes` starts with.
  explicit View(std::string_view bytes) : View(bytes, max_depth) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] bool as_bool() const;
  [[nodiscard]] Number as_number() const;
  /// A number that is whole and not negative, however it is held.
  [[nodiscard]] std::optional<std::uint64_t> as_natural() const;
  /// The content of a text, blob or symbol.
  [[nodiscard]] std::string_view as_text() const;

  /// Whether it is a cell that JSON writes as an object.
  [[nodiscard]] bool has_keys() const;
  /// 0 unless it is a cell.
  [[nodiscard]] int depth() const;
  [[nodiscard]] std::size_t count() const;

  /// Goes through a cell's items.
  class Cursor {
   public:
    explicit Cursor(const View& cell);
    std::optional<Entry> next();

   private:
    std::string_view rest_;
    bool keyed_;
    int depth_;
  };
  [[nodiscard]] std::vector<Entry> entries() const;
  /// A cell's first item with this key.
  [[nodiscard]] std::optional<View> find(std::string_view key) const;
  /// The same, or else none.
  View operator[](std::string_view key) const { return find(key).value_or(View()); }

 private:
  View(std::string_view bytes, int deepest);

  std::string_view bytes_;
  Kind kind_ = Kind::None;
};

/// One place in a cell.
struct Entry {
  std::string_view key;
  View item;
};

/// Makes the bytes of one value. Every call throws `LimitError` past `max_depth` or its limit of bytes.
class Writer {
 public:
  explicit Writer(std::size_t limit = max_bytes) : limit_(limit) {}

  Writer& none();
  Writer& boolean(bool value);
  Writer& natural(std::uint64_t value);
  Writer& integer(std::int64_t value);
  /// All NaNs become one.
  Writer& real(double value);
  Writer& text(std::string_view bytes);
  Writer& blob(std::string_view bytes);
  Writer& symbol(std::string_view name);
  Writer& value(const View& whole);

  /// Starts a cell with no keys.
  Writer& open_list();
  /// Starts a cell in which `key` comes before each item.
  Writer& open_object();
  Writer& key(std::string_view name);
  Writer& close();

  [[nodiscard]] std::string finish();

 private:
  struct Open {
    std::size_t start = 0;
    std::uint32_t count = 0;
    int depth = 1;
  };

  void begin_item(std::size_t bytes, int depth = 0);
  Writer& string(char tag, std::string_view bytes);
  Writer& word(char tag, std::uint64_t bits);
  Writer& open(char tag);

  std::string bytes_;
  std::vector<Open> open_;
  std::size_t limit_;
};

}  // namespace toco::values
