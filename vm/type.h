#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/scalar.h"

namespace toco {

/// The first eight kinds are those of `Scalar`, in its order.
enum class TypeKind : std::uint8_t { Bool, U8, I32, U32, I64, U64, F32, F64, Text, Record, Enum, Array };

struct Type;

/// A record's field or an enum's case.
struct Field {
  std::string name;
  const Type* type = nullptr;  ///< Null for a case with no payload.
  std::size_t first_leaf = 0;  ///< Where its leaves start among its parent's. Set by `TypeTable`.
};

/// A type of the language. Types of one `TypeTable` are equal exactly when their addresses are.
///
/// A value is held as its *leaves*: one `Word` each in a slot, or one column each in an array.
///  - A number or bool is one leaf. A text, array or grid is one `Ref`.
///  - A record is its fields' leaves, in alphabetical (bytewise) order of the fields.
///  - An enum is an `I32` case number, then the leaves of every case's payload. Those of the other cases
///    are zero, so that comparing leaves compares values.
struct Type {
  TypeKind kind = TypeKind::Bool;
  std::vector<Field> fields;   ///< Record: sorted by name. Enum: as declared.
  const Type* item = nullptr;  ///< Array.
  int rank = 0;                ///< Array: 1, 2 or 3.
  std::string name;            ///< Enum.
  std::vector<Scalar> leaves;

  [[nodiscard]] bool is_scalar() const { return kind < TypeKind::Text; }
  [[nodiscard]] bool is_number() const { return is_scalar() && kind != TypeKind::Bool; }
  [[nodiscard]] Scalar scalar() const { return leaves.front(); }
  /// The field or case of that name, or null.
  [[nodiscard]] const Field* find(std::string_view field) const;
};

/// As the language writes it: `[{x: f32, y: f32}, 2]`. An enum is its name.
std::string to_string(const Type& type);

/// Makes and owns types.
class TypeTable {
 public:
  TypeTable() = default;
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;

  const Type* scalar(Scalar scalar);
  const Type* text();
  const Type* array(const Type* item, int rank = 1);
  /// The fields may come in any order; their names must differ.
  const Type* record(std::vector<Field> fields);
  /// Every call makes a new type.
  const Type* enumeration(std::string name, std::vector<Field> cases);

 private:
  const Type* intern(Type type);

  std::deque<Type> types_;
  std::array<const Type*, 9> scalars_{};
  std::map<std::string, const Type*> interned_;
};

}  // namespace toco
