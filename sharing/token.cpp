#include "sharing/token.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sodium.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "compiler/versions/content.h"
#include "vm/descriptor.h"
#include "vm/text_file.h"

namespace toco::sharing {
namespace {

constexpr std::size_t shortest_token = 16;

const unsigned char* bytes_of(const char* start) { return reinterpret_cast<const unsigned char*>(start); }

}  // namespace

Nonce fresh_nonce() {
  if (sodium_init() < 0) throw Error("the system gives no random numbers");
  Nonce nonce{};
  randombytes_buf(nonce.data(), nonce.size());
  return nonce;
}

Token::Token(std::string_view text, std::string_view source) {
  constexpr std::string_view space = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(space) + 1);
  if (!text.empty()) text.remove_prefix(text.find_first_not_of(space));
  if (text.size() < shortest_token) {
    throw Error(
        fmt::format("the token in {} has fewer than {} characters; `toco serve --token-file` makes "
                    "one in a new file",
                    source, shortest_token));
  }
  key_ = store::hash_of(text);
}

Mac Token::sign(const Nonces& nonces, const Message& message) const {
  static_assert(sizeof(Mac) == crypto_auth_BYTES && sizeof(Hash) == crypto_auth_KEYBYTES);
  const std::string text =
      std::string(store::view(nonces.client)).append(store::view(nonces.server)).append(encode(message));
  Mac mac{};
  crypto_auth(reinterpret_cast<unsigned char*>(mac.data()), bytes_of(text.data()), text.size(),
              bytes_of(key_.data()));
  return mac;
}

Proof Token::proof(const Nonces& nonces) const { return {sign(nonces, Proof{})}; }

Mac Token::mac_of(const Nonces& nonces, Offer offer) const {
  offer.mac = {};
  return sign(nonces, std::move(offer));
}

bool same_mac(const Mac& one, const Mac& two) {
  return crypto_verify_32(bytes_of(one.data()), bytes_of(two.data())) == 0;
}

std::optional<Token> find_token(const std::optional<std::filesystem::path>& file) {
  if (file) return Token(decode_text(read_file(*file)), fmt::format("'{}'", file->string()));
  const char* text = std::getenv("TOCO_TOKEN");
  if (text == nullptr || *text == '\0') return std::nullopt;
  return Token(text, "TOCO_TOKEN");
}

bool make_token(const std::filesystem::path& file) {
  const std::string line = versions::hex_of(fresh_nonce()) + "\n";
  const Descriptor made(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!made.is_open() && errno == EEXIST) return false;
  if (made.is_open() && write_all(made, line)) return true;
  const std::string cause = std::generic_category().message(errno);
  if (made.is_open()) ::unlink(file.c_str());
  throw Error(fmt::format("cannot write '{}': {}", file.string(), cause));
}

}  // namespace toco::sharing
