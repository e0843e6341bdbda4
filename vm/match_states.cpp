#include "vm/match_states.h"

#include <map>
#include <set>
#include <string>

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
  for (const auto& [stem, namesakes] : by_stem) {
    if (namesakes.old.size() != 1 || namesakes.fresh.size() != 1) continue;
    const CarriedValue*& match = matches[namesakes.fresh[0]];
    if (match == nullptr && !taken.contains(namesakes.old[0])) match = namesakes.old[0];
  }
  return matches;
}

}  // namespace toco
