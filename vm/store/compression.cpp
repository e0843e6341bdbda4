#include "vm/store/compression.h"

#include <zstd.h>

#include <memory>
#include <new>

namespace toco::store {
namespace {

using Compressor = std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>;
using Decompressor = std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>;

/// A compressor keeps the tables of its largest input, so a thread keeps one only for inputs up to this size.
constexpr std::size_t largest_for_kept = std::size_t{256} << 10;

/// A block takes four bytes or more.
constexpr std::uint64_t best_ratio = ZSTD_BLOCKSIZE_MAX / 4;

std::string compress_with(const Compressor& compressor, std::string_view bytes, Compression how) {
  ZSTD_CCtx* context = compressor.get();
  if (context == nullptr) throw std::bad_alloc();
  ZSTD_CCtx_reset(context, ZSTD_reset_session_and_parameters);
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, how.level);
  if (how.checksum) ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  if (how.far_matches) ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress2(context, frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  frame.shrink_to_fit();
  return frame;
}

}  // namespace

std::string compress(std::string_view bytes, Compression how) {
  if (bytes.size() > largest_for_kept)
    return compress_with(Compressor(ZSTD_createCCtx(), ZSTD_freeCCtx), bytes, how);
  thread_local const Compressor kept(ZSTD_createCCtx(), ZSTD_freeCCtx);
  return compress_with(kept, bytes, how);
}

std::optional<std::string> decompress(std::string_view frame, std::uint64_t most) {
  thread_local const Decompressor context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (context == nullptr) throw std::bad_alloc();
  // The codes for an unknown size and for a broken header are past any limit.
  const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most || size / best_ratio > frame.size()) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, frame.data(), frame.size()) != size)
    return std::nullopt;
  return bytes;
}

}  // namespace toco::store
