#include "sharing/fetch.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "vm/file_stamp.h"

namespace toco::sharing {
namespace {

constexpr std::size_t most_records = std::size_t{1} << 22;
/// So many records may be asked for and not here yet.
constexpr std::size_t want_window = 16 * longest_list;
/// `Have` lists so many of the newest versions, and then ever fewer.
constexpr std::size_t recent_versions = 48;

class Fetcher {
 public:
  Fetcher(Channel& channel, const Offer& offer, const Site& site, Spool& spool, const Progress& progress)
      : channel_(channel),
        holdings_(site.project),
        spool_(spool),
        progress_(progress),
        unasked_(offer.unasked),
        bytes_left_(offer.bytes) {
    name(offer.values);
    if (offer.state) name({*offer.state});
  }

  Traffic run() {
    while (unasked_ > 0) take(channel_.receive());
    for (ask(); awaited_ > 0; ask()) {
      // What has come together is answered together.
      take(channel_.receive());
      for (std::size_t taken = 1; awaited_ > 0 && taken < longest_list && channel_.has_message(); ++taken)
        take(channel_.receive());
    }
    return traffic_;
  }

 private:
  enum class Stage : std::uint8_t { Named, Awaited, Here };

  void name(const std::vector<Hash>& hashes) {
    for (const Hash& hash : hashes) {
      if (stages_.emplace(hash, Stage::Named).second) named_.push_back(hash);
    }
    if (stages_.size() > most_records)
      throw Error(fmt::format("the transfer has more than {} records", most_records));
  }

  void ask() {
    Want want;
    for (; !named_.empty() && awaited_ < want_window; named_.pop_front()) {
      const Hash hash = named_.front();
      Stage& stage = stages_.at(hash);
      if (std::exchange(stage, Stage::Here) == Stage::Here || holdings_.contains(hash)) continue;
      if (spool_.contains(hash)) {
        name(spool_.get(hash).links);
        continue;
      }
      stage = Stage::Awaited;
      ++awaited_;
      want.hashes.push_back(hash);
      if (want.hashes.size() == longest_list) channel_.send(std::exchange(want, {}));
    }
    if (!want.hashes.empty()) channel_.send(want);
  }

  void take(Message message) {
    const std::string sealed = expect<Parcel>(std::move(message)).sealed;
    const Hash hash = store::Cursor{sealed}.take_hash();
    const auto stage = stages_.find(hash);
    if (stage == stages_.end() || stage->second != (unasked_ > 0 ? Stage::Named : Stage::Awaited))
      throw Error("a value came that was not asked for");
    const store::Record record = store::unseal(sealed);
    // The project stores it as it would write it.
    if (store::hash_of(record.content()) != hash) throw Error("a record is not in the standard form");
    if (size_of(record) > largest_message) throw Error("a record is too large");
    if (size_of(record) > bytes_left_) throw Error("more came than was offered");
    bytes_left_ -= size_of(record);
    spool_.add(sealed);
    stage->second = Stage::Here;
    --(unasked_ > 0 ? unasked_ : awaited_);
    name(record.links);

    ++traffic_.records;
    traffic_.bytes += sealed.size();
    if (traffic_.bytes - told_ >= parcel_window / 8) {
      told_ = traffic_.bytes;
      channel_.send(Got{told_});
    }
    if (progress_) progress_(traffic_);
  }

  Channel& channel_;
  Holdings holdings_;
  Spool& spool_;
  const Progress& progress_;
  std::map<Hash, Stage> stages_;
  std::deque<Hash> named_;  ///< Those that have not been looked for yet.
  std::uint64_t unasked_;
  std::uint64_t awaited_ = 0;
  std::uint64_t bytes_left_;
  std::uint64_t told_ = 0;
  Traffic traffic_;
};

}  // namespace

Have have_of(const Site& site) {
  Have have{Have::Appetite::All};
  Holdings(site.project).read([&](const store::Transaction& view) {
    have.appetite = Have::Appetite::Little;
    std::set<Hash> chosen;
    std::vector<Hash> tips;
    for (const auto& [name, tip] : versions::head_of(view).branches) tips.push_back(tip);
    const std::vector<versions::Version> all = versions::history(view, tips);
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (k < recent_versions || std::has_single_bit(k) || k + 1 == all.size()) chosen.insert(all[k].id);
    }
    for (const Hash& tip : tips) {
      if (chosen.size() < longest_list) chosen.insert(tip);
    }
    have.versions.assign(chosen.begin(), chosen.end());
  });
  if (stamp_of(Spool::path_for(site.project)).size > 0) have.appetite = Have::Appetite::Nothing;
  return have;
}

Traffic fetch(Channel& channel, const Offer& offer, const Site& site, Spool& spool,
              const Progress& progress) {
  if (offer.bytes > site.limit) {
    throw Error(
        fmt::format("the transfer has {} bytes, and the receiver's --limit is {}", offer.bytes, site.limit));
  }
  return Fetcher(channel, offer, site, spool, progress).run();
}

}  // namespace toco::sharing
