#include "suite/pairing.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

namespace toco::suite {
namespace {

/// How much two paths share at their ends, and then at their starts.
std::pair<std::ptrdiff_t, std::ptrdiff_t> likeness(const Part& a, const Part& b) {
  return {
      std::mismatch(a.path.rbegin(), a.path.rend(), b.path.rbegin(), b.path.rend()).first - a.path.rbegin(),
      std::ranges::mismatch(a.path, b.path).in1 - a.path.begin()};
}

/// Reorders both sides so that they start with pairs of near names. Ties go by the order of definition.
void align(Group& group) {
  struct Choice {
    std::pair<std::ptrdiff_t, std::ptrdiff_t> likeness;
    Pair pair;
  };
  std::vector<Choice> choices;
  for (const Part* old : group.old) {
    for (const Part* now : group.now) choices.push_back({likeness(*old, *now), {old, now}});
  }
  // The parts of a program lie in one vector, so their addresses give their order.
  std::ranges::sort(choices, [](const Choice& a, const Choice& b) {
    return std::tie(b.likeness, a.pair.old, a.pair.now) < std::tie(a.likeness, b.pair.old, b.pair.now);
  });
  Group aligned;
  std::set<const Part*> old_left(group.old.begin(), group.old.end());
  std::set<const Part*> now_left(group.now.begin(), group.now.end());
  for (const auto& [ignored, pair] : choices) {
    if (!old_left.contains(pair.old) || now_left.erase(pair.now) == 0) continue;
    old_left.erase(pair.old);
    aligned.old.push_back(pair.old);
    aligned.now.push_back(pair.now);
  }
  aligned.old.insert(aligned.old.end(), old_left.begin(), old_left.end());
  aligned.now.insert(aligned.now.end(), now_left.begin(), now_left.end());
  group = std::move(aligned);
}

/// Takes the surplus old parts out of the pieces of one group, with the likeliest of the surplus new ones.
void take_strays(std::map<std::uint64_t, Group>& pieces, std::vector<Pair>& strays) {
  Group surplus;
  for (auto& [digest, piece] : pieces) {
    align(piece);
    const auto paired = static_cast<std::ptrdiff_t>(std::min(piece.old.size(), piece.now.size()));
    surplus.old.insert(surplus.old.end(), piece.old.begin() + paired, piece.old.end());
    surplus.now.insert(surplus.now.end(), piece.now.begin() + paired, piece.now.end());
    piece.old.resize(paired);
  }
  align(surplus);
  surplus.now.resize(surplus.old.size());
  for (std::size_t k = 0; k < surplus.old.size(); ++k) {
    strays.push_back({surplus.old[k], surplus.now[k]});
    for (auto& [digest, piece] : pieces) std::erase(piece.now, surplus.now[k]);
  }
}

}  // namespace

Pairing::Pairing(const std::vector<Part>& old, const std::vector<Part>& now, bool with_local) {
  using Key = std::tuple<Part::Role, std::string_view, std::string_view>;
  const auto name_of = [](const Part& part) { return Key(part.role, part.shape, part.path); };
  std::map<Key, int> bearers;
  for (const auto* side : {&old, &now}) {
    for (const Part& part : *side) {
      if (part.role == Part::Role::Output || part.slot->name.find_first_of(".#") == std::string::npos)
        ++bearers[name_of(part)];
    }
  }
  std::map<Key, Group> groups;
  for (const auto* side : {&old, &now}) {
    for (const Part& part : *side) {
      if (part.role == Part::Role::LocalState && !with_local) continue;
      const bool bound = bearers[name_of(part)] == 2;
      Group& group = groups[bound ? name_of(part) : Key(part.role, part.shape, "")];
      (side == &old ? group.old : group.now).push_back(&part);
    }
  }
  for (auto& [key, group] : groups) {
    if (!group.old.empty()) groups_.push_back(std::move(group));
  }
}

bool Pairing::is_settled() const {
  return std::ranges::all_of(groups_, [](const Group& group) {
    return group.old[0]->role == Part::Role::Output || group.old.size() * group.now.size() <= 1;
  });
}

std::vector<Pair> Pairing::refine(const Machine& old, const Machine& now) {
  std::vector<Pair> strays;
  std::vector<Group> refined;
  for (Group& group : groups_) {
    if (group.old.size() == 1 && group.now.size() == 1 &&
        digest(*group.old[0], old) == digest(*group.now[0], now)) {
      refined.push_back(std::move(group));
      continue;
    }
    std::map<std::uint64_t, Group> pieces;
    for (const Part* part : group.old) pieces[digest(*part, old)].old.push_back(part);
    for (const Part* part : group.now) pieces[digest(*part, now)].now.push_back(part);
    if (std::ranges::any_of(pieces,
                            [](const auto& each) { return each.second.old.size() > each.second.now.size(); }))
      take_strays(pieces, strays);
    for (auto& [ignored, piece] : pieces) {
      if (!piece.old.empty()) refined.push_back(std::move(piece));
    }
  }
  groups_ = std::move(refined);
  std::ranges::sort(strays, std::less(), &Pair::old);
  return strays;
}

std::vector<Group> Pairing::groups() const {
  std::vector<Group> aligned = groups_;
  for (Group& group : aligned) align(group);
  return aligned;
}

}  // namespace toco::suite
