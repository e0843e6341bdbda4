// Types as the specializer sees them: those of the VM, and those of literals that have met none yet.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "vm/type.h"

namespace toco::specialize {

struct Shape;

struct ShapeField {
  std::string name;
  const Shape* shape = nullptr;
  friend auto operator<=>(const ShapeField&, const ShapeField&) = default;
};

/// Shapes of one table are equal exactly when their addresses are.
struct Shape {
  enum class Form : std::uint8_t {
    Anything,  ///< The item of `[]`.
    Integer,   ///< An integer literal.
    Huge,      ///< An integer literal above the range of i64.
    Float,     ///< A float literal.
    Atom,      ///< A typed scalar, text or enum.
    Record,
    Array,
  };

  Form form = Form::Anything;
  const Type* type = nullptr;      ///< Set once no part of it is an untyped literal.
  std::vector<ShapeField> fields;  ///< Sorted by name.
  const Shape* item = nullptr;
  int rank = 0;
  int nesting = 0;
  std::size_t parts = 1;  ///< Its size as a tree.

  [[nodiscard]] bool is_integer_literal() const { return form == Form::Integer || form == Form::Huge; }
  [[nodiscard]] bool is_literal() const { return is_integer_literal() || form == Form::Float; }
  [[nodiscard]] bool is_number() const { return is_literal() || (type != nullptr && type->is_number()); }
  [[nodiscard]] bool is_integer() const { return is_integer_literal() || (is_number() && !is_float()); }
  [[nodiscard]] bool is_float() const {
    return form == Form::Float || is(TypeKind::F32) || is(TypeKind::F64);
  }
  [[nodiscard]] bool is(TypeKind kind) const { return type != nullptr && type->kind == kind; }
};

constexpr int max_type_nesting = 200;
constexpr std::size_t max_type_parts = 10'000;

class Shapes {
 public:
  explicit Shapes(TypeTable& types) : types_(types) {}

  const Shape* loose(Shape::Form form);
  const Shape* of(const Type* type);
  const Shape* of(Scalar scalar) { return of(types_.scalar(scalar)); }
  /// These throw `ir::TooLarge` past `max_type_nesting` or `max_type_parts`.
  const Shape* record(std::vector<ShapeField> fields);
  const Shape* array(const Shape* item, int rank = 1);

  /// The shape that values of both can take, or null.
  const Shape* unify(const Shape* a, const Shape* b);
  /// The type of a value that is stored with no type in sight: literals become i32 and f32.
  const Type* settle(const Shape* shape);

 private:
  const Shape* intern(Shape shape);

  TypeTable& types_;
  std::deque<Shape> shapes_;
  std::map<std::tuple<Shape::Form, const Type*, std::vector<ShapeField>, const Shape*, int>, const Shape*>
      interned_;
  std::map<const Type*, const Shape*> of_types_;
};

/// For messages: `f32`, `{x: an integer literal}`.
std::string describe(const Shape& shape);

}  // namespace toco::specialize
