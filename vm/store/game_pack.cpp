#include "vm/store/game_pack.h"

#include <fmt/core.h>
#include <zstd.h>

#include <memory>
#include <new>

#include "vm/flat.h"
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
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (context == nullptr) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, squeeze_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string squeezed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), squeezed.data(), squeezed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  squeezed.resize(size);
  squeezed.shrink_to_fit();
  return squeezed;
}

std::string unsqueeze(std::string_view squeezed) {
  const auto size = ZSTD_getFrameContentSize(squeezed.data(), squeezed.size());
  if (size <= max_unsqueezed_bytes) {
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, squeezed.data(), squeezed.size()) == size) return bytes;
  }
  throw Damaged("the game's file is damaged");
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
