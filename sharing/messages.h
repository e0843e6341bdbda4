// What the two sides of a transfer say to each other. docs/sharing.md describes the bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "vm/store/encoding.h"

namespace toco::sharing {

using store::Hash;
using Nonce = std::array<char, 32>;
using Mac = std::array<char, 32>;

inline constexpr std::uint64_t protocol_version = 1;

/// The most bytes that a message may have, from a side that sends values and from any other.
inline constexpr std::size_t largest_message = std::size_t{8} << 20;
inline constexpr std::size_t largest_request = std::size_t{64} << 10;
/// The most hashes that a `Have` or a `Want` lists.
inline constexpr std::size_t longest_list = 1024;
/// The bytes of parcels that may be on their way before a `Got` answers them.
inline constexpr std::uint64_t parcel_window = std::uint64_t{8} << 20;

/// The client's first message. It carries the versions of the protocol and of the stored format.
struct Hello {
  enum class Purpose : std::uint8_t { Pull, Push };
  Purpose purpose = Purpose::Pull;
  Nonce nonce{};
};

/// The server's answer to the `Hello` of a push.
struct Challenge {
  Nonce nonce{};
};

/// Shows that the client has the token.
struct Proof {
  Mac mac{};
};

/// The receiver's opening.
struct Have {
  /// How much it takes without asking, which saves round trips.
  enum class Appetite : std::uint8_t { Nothing, Little, All };
  Appetite appetite = Appetite::Nothing;
  std::vector<Hash> versions;  ///< Some that it has, with all before them.
};

/// The sender's answer.
struct Offer {
  std::string branch;                    ///< The one that is being worked on, or that runs.
  std::map<std::string, Hash> branches;  ///< Each one's newest version.
  std::optional<Hash> state;             ///< A snapshot of the program of `branch`.
  std::vector<Hash> values;              ///< The versions that `Have` lacks, and their programs and assets.
  std::uint64_t bytes = 0;               ///< The most that its records take, uncompressed.
  std::uint64_t unasked = 0;             ///< So many parcels follow at once.
  Mac mac{};                             ///< In a push, of all the above.
};

/// Asks for records: those that the offer names, or that a parcel links to.
struct Want {
  std::vector<Hash> hashes;
};

/// One record, as `store::seal` gives it.
struct Parcel {
  std::string sealed;
};

/// The bytes of all parcels that the receiver has dealt with.
struct Got {
  std::uint64_t bytes = 0;
};

/// Ends a push, and says in sentences what became of it.
struct Done {
  std::vector<std::string> lines;
};

using Message = std::variant<Hello, Challenge, Proof, Have, Offer, Want, Parcel, Got, Done>;

/// The message with its length in front.
std::string encode(const Message& message);

/// Finds the messages in a stream of bytes, however that is cut. Whatever the bytes, it throws only `Error`,
/// and the stream is then of no further use.
class MessageReader {
 public:
  void feed(std::string_view bytes);
  /// The bytes that are not read yet.
  [[nodiscard]] std::size_t waiting() const { return bytes_.size() - read_; }

  /// Whether all of the next message is there.
  /// @throws Error if it is longer than `limit`.
  [[nodiscard]] bool has_next(std::size_t limit = largest_message) const;
  /// @throws Error if it is malformed or of another version.
  Message next();

 private:
  std::string bytes_;
  std::size_t read_ = 0;
};

/// The message as the kind that is due.
/// @throws Error if it is of another.
template <class Kind>
Kind expect(Message message) {
  if (Kind* found = std::get_if<Kind>(&message)) return std::move(*found);
  throw Error("a message came out of turn");
}

}  // namespace toco::sharing
