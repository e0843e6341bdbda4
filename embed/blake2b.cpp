// `store::hash_of`, the checksum of a save, as RFC 7693 gives it. The rest of Toco has it from libsodium, of
// which there is no build for the processors that a library is cross-compiled to.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "vm/store/encoding.h"

namespace toco::store {
namespace {

using Blake2State = std::array<std::uint64_t, 8>;

constexpr std::size_t blake2_block = 128;
constexpr Blake2State blake2_start{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                   0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                   0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
/// The order in which each round takes a block's words, as hexadecimal digits.
constexpr std::array<std::uint64_t, 10> blake2_orders{
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

/// `total` counts the bytes up to the end of `block`.
void compress(Blake2State& state, std::string_view block, std::uint64_t total, bool last) {
  std::array<std::uint64_t, 16> words{};
  std::ranges::copy(block, reinterpret_cast<char*>(words.data()));
  std::array<std::uint64_t, 16> v{};
  std::ranges::copy(blake2_start, std::ranges::copy(state, v.begin()).out);
  v[12] ^= total;
  if (last) v[14] = ~v[14];
#pragma GCC unroll 12
  for (std::size_t round = 0; round < 12; ++round) {
    std::uint64_t order = blake2_orders[round % blake2_orders.size()];
    // Four columns, and then four diagonals.
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 8; ++k, order <<= 8) {
      const std::size_t slant = k / 4;
      std::uint64_t& a = v[k % 4];
      std::uint64_t& b = v[4 + (k + slant) % 4];
      std::uint64_t& c = v[8 + (k + 2 * slant) % 4];
      std::uint64_t& d = v[12 + (k + 3 * slant) % 4];
      a += b + words[order >> 60];
      d = std::rotr(d ^ a, 32);
      c += d;
      b = std::rotr(b ^ c, 24);
      a += b + words[(order >> 56) & 15];
      d = std::rotr(d ^ a, 16);
      c += d;
      b = std::rotr(b ^ c, 63);
    }
  }
  for (std::size_t k = 0; k < state.size(); ++k) state[k] ^= v[k] ^ v[k + 8];
}

}  // namespace

Hash hash_of(std::string_view bytes) {
  Hash hash{};
  Blake2State state = blake2_start;
  state[0] ^= 0x01010000 | hash.size();
  std::size_t done = 0;
  for (; bytes.size() - done > blake2_block; done += blake2_block)
    compress(state, bytes.substr(done, blake2_block), done + blake2_block, false);
  compress(state, bytes.substr(done), bytes.size(), true);
  std::memcpy(hash.data(), state.data(), hash.size());
  return hash;
}

}  // namespace toco::store
