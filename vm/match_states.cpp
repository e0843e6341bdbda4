#include "vm/match_states.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>

namespace toco {
namespace {

/// The name without its `#2`s.
std::string stem_of(std::string_view name) {
  std::string stem;
  bool in_number = false;
  for (const char c : name) {
    in_number = c == '#' || (in_number && c >= '0' && c <= '9');
    if (!in_number) stem += c;
  }
  return stem;
}

using Key = std::vector<std::uint64_t>;

/// The keys of one program's states.
struct Side {
  std::map<Key, std::size_t> left;  ///< Those with no match yet, and their indices.
  std::unordered_set<std::uint64_t> ids;

  [[nodiscard]] bool has_prefix(const Key& prefix) const {
    const auto found = left.lower_bound(prefix);
    return found != left.end() && found->first.size() >= prefix.size() &&
           std::equal(prefix.begin(), prefix.end(), found->first.begin());
  }
};

/// The keys left in `other` that `key` becomes when some of its calls are ungrouped. Such a call's id is one
/// that `other` lacks, and each id after it either stays or has the ids of those calls XORed in.
std::set<std::size_t> ungrouped_forms(const Key& key, const Side& other) {
  struct Form {
    Key start;
    std::uint64_t calls = 0;
    auto operator<=>(const Form&) const = default;
  };
  constexpr std::size_t most_forms = 256;
  if (key.size() < 3) return {};
  std::set<Form> forms{{{key[0]}}};
  for (std::size_t k = 1; k < key.size() && forms.size() <= most_forms; ++k) {
    for (const Form& form : std::exchange(forms, {})) {
      if (k + 1 < key.size() && !other.ids.contains(key[k])) forms.insert({form.start, form.calls ^ key[k]});
      for (const std::uint64_t id : {key[k], key[k] ^ form.calls}) {
        Form longer = form;
        longer.start.push_back(id);
        if (other.has_prefix(longer.start)) forms.insert(std::move(longer));
      }
    }
  }
  std::set<std::size_t> found;
  for (const Form& form : forms.size() <= most_forms ? forms : std::set<Form>{}) {
    const auto match = other.left.find(form.start);
    if (match != other.left.end()) found.insert(match->second);
  }
  return found;
}

/// Pairs of an old and a new state whose keys differ by grouping or ungrouping, and that have no other such
/// partner.
std::vector<std::pair<std::size_t, std::size_t>> regrouped(const Side& old, const Side& fresh) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (const auto& [key, index] : old.left) {
    for (const std::size_t other : ungrouped_forms(key, fresh)) pairs.emplace_back(index, other);
  }
  for (const auto& [key, index] : fresh.left) {
    for (const std::size_t other : ungrouped_forms(key, old)) pairs.emplace_back(other, index);
  }
  std::map<std::size_t, int> old_partners;
  std::map<std::size_t, int> new_partners;
  for (const auto& [from, to] : pairs) {
    ++old_partners[from];
    ++new_partners[to];
  }
  std::erase_if(
      pairs, [&](const auto& pair) { return old_partners[pair.first] > 1 || new_partners[pair.second] > 1; });
  return pairs;
}

}  // namespace

std::vector<const CarriedValue*> match_states(std::span<const CarriedValue> old,
                                              std::span<const StateSlot> states) {
  struct Namesakes {
    std::vector<const CarriedValue*> old;
    std::vector<std::size_t> fresh;
  };
  std::multimap<std::vector<std::uint64_t>, const CarriedValue*> by_key;
  std::map<std::string, Namesakes> by_stem;
  for (const CarriedValue& value : old) {
    by_key.emplace(std::vector(value.key.begin(), value.key.end()), &value);
    by_stem[stem_of(value.name)].old.push_back(&value);
  }

  std::vector<const CarriedValue*> matches(states.size());
  std::set<const CarriedValue*> taken;
  for (std::size_t k = 0; k < states.size(); ++k) {
    by_stem[stem_of(states[k].name)].fresh.push_back(k);
    const auto found = by_key.lower_bound(states[k].key);
    if (found == by_key.end() || found->first != states[k].key) continue;
    taken.insert(matches[k] = found->second);
    by_key.erase(found);
  }

  Side before;
  Side after;
  for (const CarriedValue& value : old) before.ids.insert(value.key.begin(), value.key.end());
  for (const auto& [key, value] : by_key) before.left.emplace(key, value - old.data());
  for (std::size_t k = 0; k < states.size(); ++k) {
    after.ids.insert(states[k].key.begin(), states[k].key.end());
    if (matches[k] == nullptr) after.left.emplace(states[k].key, k);
  }
  for (const auto& [from, to] : regrouped(before, after)) taken.insert(matches[to] = &old[from]);

  for (const auto& [stem, namesakes] : by_stem) {
    if (namesakes.old.size() != 1 || namesakes.fresh.size() != 1) continue;
    const CarriedValue*& match = matches[namesakes.fresh[0]];
    if (match == nullptr && !taken.contains(namesakes.old[0])) match = namesakes.old[0];
  }
  return matches;
}

}  // namespace toco
