// The secret that allows a push. Only MACs made with it are ever sent.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "sharing/messages.h"

namespace toco::sharing {

/// The nonces of one connection, without which no MAC of it is of use in another.
struct Nonces {
  Nonce client{};
  Nonce server{};
};

Nonce fresh_nonce();

class Token {
 public:
  /// White space around the text does not count. `source` says in messages where it is from.
  /// @throws Error if it is too short.
  Token(std::string_view text, std::string_view source);

  [[nodiscard]] Proof proof(const Nonces& nonces) const;
  /// The MAC of all of an offer but its own `mac`. Its hashes cover all that the push brings.
  [[nodiscard]] Mac mac_of(const Nonces& nonces, Offer offer) const;

 private:
  [[nodiscard]] Mac sign(const Nonces& nonces, const Message& message) const;

  Hash key_{};
};

/// Compares in constant time.
bool same_mac(const Mac& one, const Mac& two);

/// The token in that file; without one, that of the variable `TOCO_TOKEN`, if any.
/// @throws Error
std::optional<Token> find_token(const std::optional<std::filesystem::path>& file);

/// Writes a random token that only this user can read. False if there is such a file already.
/// @throws Error
bool make_token(const std::filesystem::path& file);

}  // namespace toco::sharing
