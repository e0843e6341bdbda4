// The one kind of data that graphs, assets, snapshots and history are made of.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "vm/error.h"

namespace toco::store {

/// Stored or streamed data is not what it should be. `what()` says how, without naming a file.
class Damaged : public Error {
 public:
  using Error::Error;
};

enum class Kind : std::uint8_t { None, Bool, Number, Text, Blob, Symbol, Cell };

/// Integers from -2^63 to 2^64 - 1, and doubles. Only a negative integer is held as `std::int64_t`.
using Number = std::variant<std::uint64_t, std::int64_t, double>;

/// How deep cells may nest.
inline constexpr int max_depth = 512;

struct Item;

/// Immutable, and cheap to copy. An accessor throws `Damaged` if the value is of another kind.
class Value {
 public:
  Value() = default;
  static Value boolean(bool value);
  static Value natural(std::uint64_t value);
  static Value integer(std::int64_t value);
  static Value real(double value);
  static Value text(std::string bytes);
  static Value blob(std::string bytes);
  static Value symbol(std::string_view name);
  /// @throws Error if it would nest deeper than `max_depth`.
  static Value cell(std::vector<Item> items);

  Kind kind() const { return kind_; }
  bool as_bool() const;
  Number as_number() const;
  std::uint64_t as_natural() const;
  std::int64_t as_integer() const;
  const std::string& as_text() const { return bytes(Kind::Text); }
  const std::string& as_blob() const { return bytes(Kind::Blob); }
  const std::string& as_symbol() const { return bytes(Kind::Symbol); }
  const std::vector<Item>& items() const;

  /// A cell's first item with this key, or null.
  const Value* find(std::string_view key) const;
  /// The same, but throws `Damaged` if there is none.
  const Value& at(std::string_view key) const;

  /// Whether they are stored alike: doubles compare by their bits, and 1 is not 1.0.
  friend bool operator==(const Value& a, const Value& b);

 private:
  using Bytes = std::shared_ptr<const std::string>;
  using Items = std::shared_ptr<const std::vector<Item>>;
  using Data = std::variant<bool, Number, Bytes, Items>;

  Value(Kind kind, Data data) : kind_(kind), data_(std::move(data)) {}
  void require(Kind kind) const;
  const std::string& bytes(Kind kind) const;

  Kind kind_ = Kind::None;
  int depth_ = 0;
  Data data_;
};

/// One place in a cell.
struct Item {
  std::string key;  ///< A symbol, or empty.
  Value value;
  friend bool operator==(const Item&, const Item&) = default;
};

}  // namespace toco::store
