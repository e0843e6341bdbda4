// The functions behind std.graph that need a compiler.
#include "vm/values/compiling.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace toco::values {
namespace {

Reply refuse(const View& /*request*/, Frame& /*frame*/) {
  return Reply::failure(
      "this program was built without Toco's compiler, and so cannot parse, print or run a graph");
}

std::atomic<Compiler>& current_compiler() {
  static std::atomic<Compiler> compiler = refuse;
  return compiler;
}

/// Writes types for a program that has none of their enums.
class Speller {
 public:
  std::string spell(const Type& type) {
    if (type.kind == TypeKind::Array)
      return type.rank == 1 ? fmt::format("[{}]", spell(*type.item))
                            : fmt::format("[{}, {}]", spell(*type.item), type.rank);
    if (type.kind == TypeKind::Record) return fields(type);
    // The cases of built-in handles have no names that could be written.
    if (type.kind != TypeKind::Enum || type.fields.front().name.starts_with('(')) return to_string(type);
    const auto index = static_cast<std::size_t>(std::ranges::find(known_, &type) - known_.begin());
    std::string name = fmt::format("_{}_{}", type.name, index);
    if (index == known_.size()) {
      known_.push_back(&type);
      const std::string cases = fields(type);
      enums_ += fmt::format("type {} = enum {}\n", name, cases);
    }
    return name;
  }

  [[nodiscard]] const std::string& enums() const { return enums_; }

 private:
  std::string fields(const Type& type) {
    std::vector<std::string> all;
    all.reserve(type.fields.size());
    for (const Field& field : type.fields)
      all.push_back(field.type != nullptr ? field.name + ": " + spell(*field.type) : field.name);
    return fmt::format("{{{}}}", fmt::join(all, ", "));
  }

  std::vector<const Type*> known_;
  std::string enums_;
};

void write_given(Writer& request, const View& given, const Type& type) {
  Speller speller;
  request.key("types").open_object();
  const bool by_name = type.kind == TypeKind::Record || (is_value_type(type) && given.has_keys());
  if (!by_name) {
    request.key("").text(speller.spell(type)).close().key("given").open_object().key("").value(given).close();
  } else {
    for (const Entry& entry : given.entries()) {
      const Field* field = type.kind == TypeKind::Record ? type.find(entry.key) : nullptr;
      request.key(entry.key).text(field != nullptr ? speller.spell(*field->type) : std::string(type_name));
    }
    request.close().key("given").value(given);
  }
  request.key("enums").text(speller.enums());
}

Reply ask(const Call& call) {
  Writer request;
  request.open_object().key("memory").natural(call.frame.heap->limit());
  for (const Field& field : call.record.fields) {
    if (field.name == "given") {
      write_given(request, call[field.name], *field.type);
    } else {
      request.key(field.name).value(call[field.name]);
    }
    if (field.name == "defaults") request.key("widen").boolean(!holds_value(*field.type));
  }
  return current_compiler().load()(View(request.close().finish()), call.frame);
}

}  // namespace

void use_compiler(Compiler compiler) { current_compiler() = compiler; }

std::string write_reply(const Reply& reply) {
  Writer out;
  out.open_object().key("error").text(reply.error);
  if (reply.result) out.key("result").blob(*reply.result);
  return out.close().finish();
}

Reply read_reply(const View& value) {
  Reply reply = Reply::failure(std::string(value["error"].as_text()));
  if (const std::optional<View> result = value.find("result")) reply.result = result->as_text();
  return reply;
}

std::span<const Native> compiler_functions() {
  static constexpr Native all[] = {{"compiler", ask, Floats::Widened}};
  return all;
}

}  // namespace toco::values
