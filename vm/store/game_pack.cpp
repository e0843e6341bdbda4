#include "vm/store/game_pack.h"

#include <fmt/core.h>

#include "vm/flat.h"
#include "vm/store/compression.h"
#include "vm/store/encoding.h"

namespace toco::store {
namespace {

/// It counts for `toco edit`, which may meet a game of another release. The version and the release stay
/// first.
constexpr std::uint32_t pack_version = 1;
constexpr int squeeze_level = 9;
constexpr std::uint64_t max_unsqueezed_bytes = std::uint64_t{4} << 30;

void last_fields(auto& io, auto& pack) {
  io(pack.source, pack.name, pack.hash, pack.modules_hash, pack.gpu_forced, pack.info);
}

}  // namespace

std::string write_pack(const GamePack& pack) {
  FlatWriter io;
  io(pack_version, pack.release);
  for (const auto* files : {&pack.assets, &pack.data}) {
    io(files->size());
    for (const GamePack::File& file : *files) io(file.path, file.squeezed);
  }
  last_fields(io, pack);
  return std::move(io.bytes);
}

GamePack read_pack(std::string_view bytes) {
  FlatReader io(bytes);
  GamePack pack;
  const auto version = io.next<std::uint32_t>();
  io(pack.release);
  if (version > pack_version) throw Error(fmt::format("it was built by Toco {}: use that", pack.release));
  for (auto* files : {&pack.assets, &pack.data}) {
    files->resize(io.count());
    for (GamePack::File& file : *files) io(file.path, file.squeezed);
  }
  last_fields(io, pack);
  return pack;
}

std::string squeeze(std::string_view bytes) {
  return compress(bytes, {.level = squeeze_level, .checksum = true});
}

std::string unsqueeze(std::string_view squeezed) {
  std::optional<std::string> bytes = decompress(squeezed, max_unsqueezed_bytes);
  if (!bytes) throw Damaged("the game's file is damaged");
  return std::move(*bytes);
}

Value mark_value(const ProgramMark& mark) {
  return Value::cell({{"built", Value::text(mark.name)}, {"hash", Value::text(mark.hash)}});
}

std::optional<ProgramMark> mark_of(const Value& program) {
  if (program.kind() != Kind::Cell) return std::nullopt;
  const Value* name = program.find("built");
  const Value* hash = program.find("hash");
  if (name == nullptr || hash == nullptr || name->kind() != Kind::Text || hash->kind() != Kind::Text)
    return std::nullopt;
  return ProgramMark{name->as_text(), hash->as_text()};
}

std::string hash_of_modules(const Value& program) {
  return std::string(view(hash_of(to_stream(program.at("modules")))));
}

}  // namespace toco::store
