#include "vm/image.h"

#include <map>

#include "vm/asset.h"
#include "vm/flat.h"
#include "vm/shader.h"

namespace toco {
namespace {

// What each struct holds beside its name, type and offset, for a writer or a reader.
void input_fields(auto& io, auto& input) { io(input.event, input.way_to_shared); }
void output_fields(auto& io, auto& output) { io(output.wanted_offset); }
void state_fields(auto& io, auto& state) {
  io(state.key, state.local, state.initial, state.each_depth, state.copy_initial, state.device_leaves);
}
void shader_fields(auto& io, auto& signature, auto& code) {
  // Bound by position, so that a new field cannot be forgotten.
  auto& [id, values, arrays, stage] = signature;
  auto& [spirv, needs] = code;
  io(id, values, arrays, stage, spirv, needs);
}

class StoredShader final : public Shader {
 public:
  StoredShader(const Signature& signature, Code code) : Shader(signature), code_(std::move(code)) {}
  [[nodiscard]] const Code& code() const override { return code_; }

 private:
  Code code_;
};

/// A type is spelled where it first occurs, and after that has a number. So aliases cannot make the bytes
/// exponentially long, and an enum stays one type.
enum TypeMark : std::size_t { NoType, NewType, FirstNumber };

class InfoWriter {
 public:
  std::string write(const ProgramInfo& info) && {
    io_(info.memory_words, info.layouts, info.sites);
    slots(info.inputs, [&](const InputSlot& input) { input_fields(io_, input); });
    slots(info.outputs, [&](const OutputSlot& output) { output_fields(io_, output); });
    slots(info.states, [&](const StateSlot& state) { state_fields(io_, state); });
    list(info.caches, [&](const CacheSlot& cache) { io_(cache.leaves, cache.offset); });
    list(info.text_types, [&](const Type* printed) { type(printed); });
    io_(info.kernels != nullptr ? std::optional(info.kernels->count) : std::nullopt);
    list(info.shaders, [&](const auto& shader) { shader_fields(io_, shader->signature(), shader->code()); });
    list(info.assets, [&](const auto& asset) { io_(asset->path()); });
    return std::move(io_.bytes);
  }

 private:
  void list(const auto& items, const auto& write_item) {
    io_(items.size());
    for (const auto& item : items) write_item(item);
  }

  void slots(const auto& items, const auto& write_rest) {
    list(items, [&](const auto& slot) {
      io_(slot.name, slot.offset);
      type(slot.type);
      write_rest(slot);
    });
  }

  void type(const Type* written) {
    if (written == nullptr) return io_(NoType);
    if (const auto known = numbers_.find(written); known != numbers_.end()) return io_(known->second);
    io_(NewType, written->kind, written->rank, written->name, written->fields.size());
    for (const Field& field : written->fields) {
      io_(field.name);
      type(field.type);
    }
    type(written->item);
    numbers_.emplace(written, FirstNumber + numbers_.size());
  }

  FlatWriter io_;
  std::map<const Type*, std::size_t> numbers_;
};

class InfoReader {
 public:
  explicit InfoReader(std::string_view bytes) : io_(bytes) {}

  ProgramInfo read(const AssetFinder& find) && {
    ProgramInfo info{.types = table_};
    io_(info.memory_words, info.layouts, info.sites);
    slots(info.inputs, [&](InputSlot& input) { input_fields(io_, input); });
    slots(info.outputs, [&](OutputSlot& output) { output_fields(io_, output); });
    slots(info.states, [&](StateSlot& state) { state_fields(io_, state); });
    list(info.caches, [&](CacheSlot& cache) { io_(cache.leaves, cache.offset); });
    list(info.text_types, [&](const Type*& printed) { printed = type(); });
    if (const auto count = io_.next<std::optional<std::size_t>>())
      info.kernels = std::make_shared<DeviceKernels>(DeviceKernels{*count});
    list(info.shaders, [&](std::shared_ptr<const Shader>& shader) {
      Shader::Signature signature;
      Shader::Code code;
      shader_fields(io_, signature, code);
      shader = std::make_shared<StoredShader>(signature, std::move(code));
    });
    if (find) list(info.assets, [&](auto& asset) { asset = find(io_.next<std::string>()); });
    return info;
  }

 private:
  void list(auto& items, const auto& read_item) {
    items.resize(io_.count());
    for (auto& item : items) read_item(item);
  }

  void slots(auto& items, const auto& read_rest) {
    list(items, [&](auto& slot) {
      io_(slot.name, slot.offset);
      slot.type = type();
      read_rest(slot);
    });
  }

  const Type* type() {
    const auto mark = io_.next<std::size_t>();
    if (mark == NoType) return nullptr;
    if (mark != NewType) return types_.at(mark - FirstNumber);
    Type parts;
    io_(parts.kind, parts.rank, parts.name);
    parts.fields.resize(io_.count());
    for (Field& field : parts.fields) {
      io_(field.name);
      field.type = type();
    }
    parts.item = type();
    return types_.emplace_back(make(std::move(parts)));
  }

  const Type* make(Type parts) {
    if (parts.is_scalar()) return table_->scalar(static_cast<Scalar>(parts.kind));
    if (parts.kind == TypeKind::Text) return table_->text();
    if (parts.kind == TypeKind::Array) return table_->array(parts.item, parts.rank);
    if (parts.kind == TypeKind::Record) return table_->record(std::move(parts.fields));
    return table_->enumeration(std::move(parts.name), std::move(parts.fields));
  }

  FlatReader io_;
  std::shared_ptr<TypeTable> table_ = std::make_shared<TypeTable>();
  std::vector<const Type*> types_;
};

}  // namespace

VectorLevel best_vector_level() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return VectorLevel::Avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return VectorLevel::Avx2;
#endif
  return VectorLevel::Sse2;
}

std::string flatten_info(const ProgramInfo& info) { return InfoWriter().write(info); }

ProgramInfo unflatten_info(std::string_view bytes, const AssetFinder& find) {
  return InfoReader(bytes).read(find);
}

}  // namespace toco
