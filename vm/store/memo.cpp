#include "vm/store/memo.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <unordered_map>
#include <utility>

#include "vm/store/encoding_parts.h"
#include "vm/store/pieces.h"

namespace toco::store {
namespace {

// Hashes depend on these sizes, and on `ends_run` and `ends_group`.
/// Anything shorter is packed into the cell that holds it.
constexpr std::size_t smallest_piece = 256;
/// A cell with a longer encoding is cut into runs.
constexpr std::size_t longest_cell = 8192;
constexpr std::size_t shortest_run = 512;
constexpr std::size_t longest_run = 4096;
/// The most parts that a long cell lists itself.
constexpr std::size_t widest_top = 64;
constexpr std::size_t smallest_group = 4;
constexpr std::size_t largest_group = 128;

/// The chance follows the item's size, so that runs have about 1.5 KB whatever their items are.
bool ends_run(std::string_view item, std::size_t run) {
  if (run < shortest_run || run >= longest_run) return run >= longest_run;
  std::uint64_t hash = 0;
  for (const char byte : item) hash = (hash + static_cast<std::uint8_t>(byte) + 1) * 0x9e3779b97f4a7c15;
  return hash >> 54 < item.size();
}

bool ends_group(const Hash& part, std::size_t size) {
  return size == largest_group || (size >= smallest_group && static_cast<std::uint8_t>(part[0]) < 8);
}

struct Piece;
using Pieces = std::vector<std::shared_ptr<const Piece>>;

/// A piece, or a part of one.
struct Piece {
  Hash hash{};
  Value value;  ///< For a run, a cell of its items; for a group of parts, none.
  Pieces children;
  std::size_t items = 0;  ///< Of a part.
  bool closed = false;    ///< A run that ends of itself, and not just because its cell does.
  bool current = true;    ///< It is stored as `write` would store it, which format 1 may not have.
};

bool are_current(const Pieces& pieces) {
  return std::ranges::all_of(pieces, [](const auto& piece) { return piece->current; });
}

/// Moves the pieces from `first` on out of the list.
Pieces take_from(Pieces& pieces, std::size_t first) {
  const auto start = pieces.begin() + static_cast<std::ptrdiff_t>(first);
  Pieces taken(std::make_move_iterator(start), std::make_move_iterator(pieces.end()));
  pieces.resize(first);
  return taken;
}

/// What a value shares with its copies, if anything.
const void* identity_of(const Value& value) {
  switch (value.kind()) {
    case Kind::Text: return &value.as_text();
    case Kind::Blob: return &value.as_blob();
    case Kind::Symbol: return &value.as_symbol();
    case Kind::Cell: return &value.items();
    case Kind::None:
    case Kind::Bool:
    case Kind::Number: break;
  }
  return nullptr;
}

struct FirstBytes {
  std::size_t operator()(const Hash& hash) const {
    std::size_t bytes = 0;
    std::memcpy(&bytes, hash.data(), sizeof bytes);
    return bytes;
  }
};

/// Finds pieces for as long as something else keeps them.
template <class Key, class Hasher = std::hash<Key>>
class Index {
 public:
  [[nodiscard]] std::shared_ptr<const Piece> find(const Key& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : found->second.lock();
  }

  void add(const Key& key, const std::shared_ptr<const Piece>& piece) {
    if (entries_.size() > 2 * swept_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      swept_ = entries_.size();
    }
    entries_[key] = piece;
  }

 private:
  std::unordered_map<Key, std::weak_ptr<const Piece>, Hasher> entries_;
  std::size_t swept_ = 0;
};

}  // namespace

struct Memo::Known {
  std::shared_ptr<const Piece> last;
  Index<Hash, FirstBytes> by_hash;
  Index<const void*> linkable;  ///< The pieces that a cell would link to, by their identity.
  Index<const void*> runs;      ///< By the identity of their first item.
  Index<const void*> groups;    ///< By their first part.

  std::shared_ptr<const Piece> add_whole(Piece made, bool is_large) {
    auto piece = std::make_shared<const Piece>(std::move(made));
    by_hash.add(piece->hash, piece);
    if (is_large && piece->current) linkable.add(identity_of(piece->value), piece);
    return piece;
  }

  std::shared_ptr<const Piece> add_part(Piece made) {
    auto part = std::make_shared<const Piece>(std::move(made));
    if (!part->current) return part;
    if (part->value.kind() == Kind::None) {
      groups.add(part->children.front().get(), part);
    } else if (const void* first = identity_of(part->value.items().front().value)) {
      runs.add(first, part);
    }
    return part;
  }
};

class Memo::Writer {
 public:
  Writer(Known& known, const PutPiece& put) : known_(known), put_(put) {}

  std::shared_ptr<const Piece> whole(const Value& value) {
    if (auto piece = known_.linkable.find(identity_of(value))) return piece;
    const Mark start = mark();
    return finish(value, start, write(value));
  }

 private:
  struct Mark {
    std::size_t bytes;
    std::size_t links;
  };

  [[nodiscard]] Mark mark() const { return {bytes_.size(), links_.size()}; }

  void append_link(std::shared_ptr<const Piece> piece) {
    links_.push_back(bytes_.size());
    bytes_ += view(piece->hash);
    linked_.push_back(std::move(piece));
  }

  /// Takes back what has been written since `start`, and gives what that linked to.
  Pieces rewind(Mark start) {
    bytes_.resize(start.bytes);
    links_.resize(start.links);
    return take_from(linked_, start.links);
  }

  /// Stores what has been written since `start`, and takes it back.
  Piece store(Mark start) {
    const std::span inner = std::span(links_).subspan(start.links);
    for (std::size_t& link : inner) link -= start.bytes;
    const Hash hash = put_(std::string_view(bytes_).substr(start.bytes), inner);
    return {.hash = hash, .children = rewind(start)};
  }

  /// False, and it stops short, if the value is a long cell.
  bool write(const Value& value) {
    const std::size_t start = bytes_.size();
    append_head(bytes_, value);
    return value.kind() != Kind::Cell || std::ranges::all_of(value.items(), [&](const Item& item) {
             write_item(item);
             return bytes_.size() - start <= longest_cell;
           });
  }

  void write_item(const Item& item) {
    append_count(bytes_, item.key.size());
    bytes_ += item.key;
    std::shared_ptr<const Piece> piece = known_.linkable.find(identity_of(item.value));
    if (piece == nullptr) {
      const Mark start = mark();
      const bool complete = write(item.value);
      if (bytes_.size() - start.bytes < smallest_piece) return;
      piece = finish(item.value, start, complete);
    }
    bytes_ += static_cast<char>(Tag::Link);
    append_link(std::move(piece));
  }

  std::shared_ptr<const Piece> finish(const Value& value, Mark start, bool complete) {
    const bool is_large = bytes_.size() - start.bytes >= smallest_piece;
    // These stay known while the cell is written again.
    const Pieces begun = complete ? Pieces() : rewind(start);
    Piece piece = complete ? store(start) : long_cell(value.items());
    piece.value = value;
    return known_.add_whole(std::move(piece), is_large);
  }

  Piece long_cell(std::span<const Item> items) {
    if (items.size() > most_items) throw Error("a cell of more than 16,777,216 items cannot be stored");
    Pieces parts;
    for (; !items.empty(); items = items.subspan(parts.back()->items)) parts.push_back(first_run(items));
    std::uint64_t level = 1;
    for (; parts.size() > widest_top; ++level) {
      Pieces groups;
      for (std::span rest(parts); !rest.empty(); rest = rest.subspan(groups.back()->children.size()))
        groups.push_back(first_group(rest, level));
      parts = std::move(groups);
    }
    return list(Tag::LongCell, level, parts);
  }

  std::shared_ptr<const Piece> first_run(std::span<const Item> items) {
    if (auto run = known_.runs.find(identity_of(items[0].value))) {
      const bool fits = run->closed ? run->items <= items.size() : run->items == items.size();
      if (fits && std::ranges::equal(run->value.items(), items.first(run->items))) return run;
    }
    const Mark start = mark();
    std::size_t count = 0;
    bool closed = false;
    while (!closed && count < items.size()) {
      const std::size_t item = bytes_.size();
      write_item(items[count++]);
      closed = ends_run(std::string_view(bytes_).substr(item), bytes_.size() - start.bytes);
    }
    std::string head{static_cast<char>(Tag::Part), '\0'};
    append_count(head, count);
    bytes_.insert(start.bytes, head);
    for (std::size_t& link : std::span(links_).subspan(start.links)) link += head.size();
    Piece run = store(start);
    items = items.first(count);
    run.value = Value::cell({items.begin(), items.end()});
    run.items = count;
    run.closed = closed;
    return known_.add_part(std::move(run));
  }

  std::shared_ptr<const Piece> first_group(std::span<const std::shared_ptr<const Piece>> parts,
                                           std::uint64_t level) {
    std::size_t size = 1;
    while (size < parts.size() && !ends_group(parts[size - 1]->hash, size)) ++size;
    parts = parts.first(size);
    if (auto group = known_.groups.find(parts[0].get()); group && std::ranges::equal(group->children, parts))
      return group;
    return known_.add_part(list(Tag::Part, level, parts));
  }

  Piece list(Tag tag, std::uint64_t level, std::span<const std::shared_ptr<const Piece>> parts) {
    const Mark start = mark();
    bytes_ += static_cast<char>(tag);
    append_count(bytes_, level);
    append_count(bytes_, parts.size());
    std::size_t items = 0;
    for (const auto& part : parts) {
      items += part->items;
      append_count(bytes_, part->items);
      append_link(part);
    }
    Piece piece = store(start);
    piece.items = items;
    return piece;
  }

  Known& known_;
  const PutPiece& put_;
  std::string bytes_;  ///< Of all the pieces that are under way, the innermost last.
  std::vector<std::size_t> links_;
  Pieces linked_;  ///< One for each of `links_`.
};

class Memo::Reader {
 public:
  Reader(Known& known, const GetRecord& get) : known_(known), get_(get) {}

  std::shared_ptr<const Piece> whole(const Hash& hash, int depth) {
    if (auto piece = known_.by_hash.find(hash)) return piece;
    Piece piece{hash};
    PieceLayout layout;
    piece.value = read_piece(
        hash, depth, get_,
        [&](const Hash& link, int deeper) { return piece.children.emplace_back(whole(link, deeper))->value; },
        &layout);
    const bool is_long = !layout.parts.empty();
    if (is_long) piece.children = parts_of(piece, layout);
    const bool uncut = !is_long && piece.value.kind() == Kind::Cell && layout.bytes > longest_cell;
    piece.current = !uncut && are_current(piece.children);
    return known_.add_whole(std::move(piece), is_long || layout.bytes >= smallest_piece);
  }

 private:
  /// The top parts of a long cell, whose `children` are the pieces that its items link to.
  Pieces parts_of(const Piece& cell, const PieceLayout& layout) {
    std::span items(cell.value.items());
    std::span links(cell.children);
    Pieces parts;
    for (const PieceLayout::Part& stored : layout.parts) {
      Piece part{.hash = stored.hash, .items = stored.items};
      if (stored.level == 0) {
        const std::span own = items.first(stored.items);
        const std::span own_links = links.first(stored.children);
        part.value = Value::cell({own.begin(), own.end()});
        part.children.assign(own_links.begin(), own_links.end());
        items = items.subspan(own.size());
        links = links.subspan(own_links.size());
        part.closed = !items.empty();
      } else {
        part.children = take_from(parts, parts.size() - stored.children);
      }
      part.current = are_current(part.children);
      parts.push_back(known_.add_part(std::move(part)));
    }
    return parts;
  }

  Known& known_;
  const GetRecord& get_;
};

Memo::Memo() : known_(std::make_unique<Known>()) {}
Memo::Memo(Memo&&) noexcept = default;
Memo& Memo::operator=(Memo&&) noexcept = default;
Memo::~Memo() = default;

void Memo::forget_unless_in(const Transaction& view) {
  if (known_->last != nullptr && !view.contains(known_->last->hash)) *known_ = {};
}

Hash Memo::put(Transaction& change, const Value& value) {
  forget_unless_in(change);
  const PutPiece put = [&](std::string_view bytes, std::span<const std::size_t> links) {
    return put_chunks(bytes, links, [&](const Record& record) { return change.put_record(record); });
  };
  known_->last = Writer(*known_, put).whole(value);
  return known_->last->hash;
}

Value Memo::get(const Transaction& view, const Hash& hash) {
  forget_unless_in(view);
  const GetRecord get = [&](const Hash& wanted) { return view.get_record(wanted); };
  known_->last = Reader(*known_, get).whole(hash, 0);
  return known_->last->value;
}

Hash encode_pieces(const Value& value, const PutPiece& put) {
  Memo::Known known;
  return Memo::Writer(known, put).whole(value)->hash;
}

bool are_equal(const Transaction& view, const Hash& one, const Hash& other) {
  Memo memo;
  return one == other || memo.get(view, one) == memo.get(view, other);
}

}  // namespace toco::store
