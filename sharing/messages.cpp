#include "sharing/messages.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/store/pieces.h"

namespace toco::sharing {
namespace {

using store::append_count;
using store::Cursor;
using store::Damaged;
using store::view;

constexpr std::string_view magic = "toco-share";
constexpr std::size_t longest_count = 10;

void append_text(std::string& out, std::string_view text) {
  append_count(out, text.size());
  out += text;
}

void append_hashes(std::string& out, const std::vector<Hash>& hashes) {
  append_count(out, hashes.size());
  for (const Hash& hash : hashes) out += view(hash);
}

void write(std::string& out, const Hello& hello) {
  out += magic;
  append_count(out, protocol_version);
  append_count(out, store::store_version);
  append_count(out, static_cast<std::uint64_t>(hello.purpose));
  out += view(hello.nonce);
}

void write(std::string& out, const Challenge& challenge) { out += view(challenge.nonce); }
void write(std::string& out, const Proof& proof) { out += view(proof.mac); }

void write(std::string& out, const Have& have) {
  append_count(out, static_cast<std::uint64_t>(have.appetite));
  append_hashes(out, have.versions);
}

void write(std::string& out, const Offer& offer) {
  append_text(out, offer.branch);
  append_count(out, offer.branches.size());
  for (const auto& [name, tip] : offer.branches) {
    append_text(out, name);
    out += view(tip);
  }
  append_hashes(out, offer.state ? std::vector{*offer.state} : std::vector<Hash>{});
  append_hashes(out, offer.values);
  append_count(out, offer.bytes);
  append_count(out, offer.unasked);
  out += view(offer.mac);
}

void write(std::string& out, const Want& want) { append_hashes(out, want.hashes); }
void write(std::string& out, const Parcel& parcel) { out += parcel.sealed; }
void write(std::string& out, const Got& got) { append_count(out, got.bytes); }

void write(std::string& out, const Done& done) {
  append_count(out, done.lines.size());
  for (const std::string& line : done.lines) append_text(out, line);
}

std::uint64_t take_at_most(Cursor& in, std::uint64_t most) {
  const std::uint64_t count = in.take_count();
  if (count > most) throw Damaged("a count is too large");
  return count;
}

std::string take_text(Cursor& in) { return std::string(in.take(in.take_count())); }

std::vector<Hash> take_hashes(Cursor& in, std::size_t most) {
  std::vector<Hash> hashes(take_at_most(in, std::min(most, in.rest.size() / sizeof(Hash))));
  for (Hash& hash : hashes) hash = in.take_hash();
  return hashes;
}

void require_version(std::string_view what, std::uint64_t client, std::uint64_t server) {
  if (client == server) return;
  throw Error(fmt::format("the client has {} {}, and the server has {}: use the same Toco on both sides",
                          what, client, server));
}

void read(Cursor& in, Hello& hello) {
  if (in.take(magic.size()) != magic) throw Damaged("it is not of Toco's sharing");
  require_version("protocol", in.take_count(), protocol_version);
  require_version("format", in.take_count(), store::store_version);
  hello.purpose = static_cast<Hello::Purpose>(take_at_most(in, 1));
  hello.nonce = in.take_hash();
}

void read(Cursor& in, Challenge& challenge) { challenge.nonce = in.take_hash(); }
void read(Cursor& in, Proof& proof) { proof.mac = in.take_hash(); }

void read(Cursor& in, Have& have) {
  have.appetite = static_cast<Have::Appetite>(take_at_most(in, 2));
  have.versions = take_hashes(in, longest_list);
}

void read(Cursor& in, Offer& offer) {
  offer.branch = take_text(in);
  const std::uint64_t branches = in.take_count();
  while (offer.branches.size() < branches) {
    std::string name = take_text(in);
    if (!offer.branches.emplace(std::move(name), in.take_hash()).second)
      throw Damaged("two branches have one name");
  }
  for (const Hash& state : take_hashes(in, 1)) offer.state = state;
  offer.values = take_hashes(in, largest_message);
  offer.bytes = in.take_count();
  offer.unasked = in.take_count();
  offer.mac = in.take_hash();
}

void read(Cursor& in, Want& want) { want.hashes = take_hashes(in, longest_list); }
void read(Cursor& in, Parcel& parcel) { parcel.sealed = in.take(std::max(in.rest.size(), sizeof(Hash))); }
void read(Cursor& in, Got& got) { got.bytes = in.take_count(); }

void read(Cursor& in, Done& done) {
  done.lines.resize(take_at_most(in, 2 * longest_list));
  for (std::string& line : done.lines) line = take_text(in);
}

template <std::size_t first = 0>
Message of_kind(std::size_t kind) {
  if constexpr (first < std::variant_size_v<Message>) {
    return kind == first ? Message(std::in_place_index<first>) : of_kind<first + 1>(kind);
  } else {
    throw Damaged("it is of no known kind");
  }
}

Message decode(Cursor in) {
  Message message = of_kind(in.take_byte());
  std::visit([&](auto& kind) { read(in, kind); }, message);
  if (!in.rest.empty()) throw Damaged("bytes follow its end");
  return message;
}

}  // namespace

std::string encode(const Message& message) {
  std::string body(1, static_cast<char>(message.index()));
  std::visit([&](const auto& kind) { write(body, kind); }, message);
  std::string out;
  append_text(out, body);
  return out;
}

void MessageReader::feed(std::string_view bytes) {
  if (read_ >= waiting()) {
    bytes_.erase(0, read_);
    read_ = 0;
  }
  bytes_ += bytes;
}

bool MessageReader::has_next(std::size_t limit) const {
  Cursor in{std::string_view(bytes_).substr(read_)};
  const auto goes_on = [](char byte) { return static_cast<std::uint8_t>(byte) >= 0x80; };
  if (in.rest.size() < longest_count && std::ranges::all_of(in.rest, goes_on)) return false;
  const std::uint64_t length = in.take_count();
  if (length > limit) throw Error(fmt::format("a message has {} bytes, and the limit is {}", length, limit));
  return length <= in.rest.size();
}

Message MessageReader::next() {
  try {
    Cursor in{std::string_view(bytes_).substr(read_)};
    const Cursor body{in.take(in.take_count())};
    read_ = bytes_.size() - in.rest.size();
    return decode(body);
  } catch (const Damaged& fault) {
    throw Error(fmt::format("a message is malformed: {}", fault.what()));
  }
}

}  // namespace toco::sharing
