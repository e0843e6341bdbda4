#include "sharing/branches.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "vm/store/memo.h"

namespace toco::sharing {
namespace {

using versions::short_id;
using versions::State;
using versions::Version;

constexpr std::string_view aside_mark = "-theirs";

/// `main` for `main-theirs` and `main-theirs-2`; any other name as it is.
std::string base_of(const std::string& name) {
  const std::size_t mark = name.rfind(aside_mark);
  if (mark == std::string::npos || mark == 0) return name;
  const std::string rest = name.substr(mark + aside_mark.size());
  const bool numbered =
      rest.size() > 1 && rest[0] == '-' && rest.find_first_not_of("0123456789", 1) == std::string::npos;
  return rest.empty() || numbered ? name.substr(0, mark) : name;
}

class Placer {
 public:
  Placer(const store::Transaction& view, versions::Head& head, const Offer& offer, const std::string& file)
      : view_(view), head_(head), offer_(offer), file_(shell_word(file)) {
    std::vector<Hash> tips;
    for (const auto& [name, tip] : head.branches) tips.push_back(tip);
    for (const auto& [name, tip] : offer.branches) tips.push_back(tip);
    for (Version& version : versions::history(view, tips)) versions_[version.id] = std::move(version);
  }

  Placing copy() && {
    head_.branch = offer_.branch;
    head_.branches = offer_.branches;
    placing_.state = their_state();
    const auto count = [](std::size_t number, std::string_view one, std::string_view many) {
      return fmt::format("{} {}", number, number == 1 ? one : many);
    };
    say("Made {}, with {} and {}", file_, count(versions_.size(), "version", "versions"),
        count(head_.branches.size(), "branch", "branches"));
    return std::move(placing_);
  }

  Placing add_to(const State& working, bool apart) && {
    working_ = working;
    if (!head_.tip() && !apart) adopt_history();
    // Their own asides come last, since the others may have all that is in them.
    for (const bool asides : {false, true}) {
      for (const auto& [name, tip] : offer_.branches) {
        if ((base_of(name) != name) != asides || (apart && name == offer_.branch)) continue;
        asides ? place_aside(base_of(name), tip) : place(name, tip);
      }
    }
    const Hash& current = offer_.branches.at(offer_.branch);
    if (working_ != working || (!apart && head_.tip() == current && is_working(their_state())))
      placing_.state = working_;
    if (offer_.state && (apart || !is_working(their_state())))
      placing_.branch_of_state = branch_at(current, apart);
    return std::move(placing_);
  }

 private:
  template <class... Parts>
  void say(fmt::format_string<Parts...> form, Parts&&... parts) {
    placing_.lines.push_back(fmt::format(form, std::forward<Parts>(parts)...));
  }

  [[nodiscard]] const State& their_state() const {
    return versions_.at(offer_.branches.at(offer_.branch)).state;
  }

  [[nodiscard]] bool is_working(const State& state) const {
    return state.assets == working_.assets && are_equal(view_, state.program, working_.program);
  }

  /// The first of `tip` and the versions before it that `is_it`, or null.
  template <class Test>
  const Version* find_from(const Hash& tip, const Test& is_it) const {
    std::set<Hash> seen;
    for (std::vector pending{tip}; !pending.empty();) {
      const Version& version = versions_.at(pending.back());
      pending.pop_back();
      if (!seen.insert(version.id).second) continue;
      if (is_it(version)) return &version;
      pending.insert(pending.end(), version.parents.begin(), version.parents.end());
    }
    return nullptr;
  }

  [[nodiscard]] bool includes(const Hash& tip, const Hash& other) const {
    return find_from(tip, [&](const Version& version) { return version.id == other; }) != nullptr;
  }

  /// A program with no versions may be a plain copy of one of theirs.
  void adopt_history() {
    const auto theirs = offer_.branches.find(head_.branch);
    if (theirs == offer_.branches.end()) return;
    const store::Value program = view_.get(working_.program);
    store::Memo memo;  // Versions have most pieces in common.
    const auto is_copied = [&](const Version& each) {
      return each.state.assets == working_.assets && memo.get(view_, each.state.program) == program;
    };
    if (const Version* same = find_from(theirs->second, is_copied)) head_.branches[head_.branch] = same->id;
  }

  void place(const std::string& name, const Hash& tip) {
    const bool is_current = name == head_.branch;
    const auto ours = head_.branches.find(name);
    if (ours == head_.branches.end()) {
      if (is_current) return place_aside(name, tip);
      head_.branches[name] = tip;
      return say("Added the branch '{}'", name);
    }
    if (includes(ours->second, tip)) return;
    const State& next = versions_.at(tip).state;
    const bool loses_work =
        is_current && (head_.merging || (!is_working(versions_.at(ours->second).state) && !is_working(next)));
    if (loses_work || !includes(tip, ours->second)) return place_aside(name, tip);
    ours->second = tip;
    if (is_current) working_ = next;
    say("Moved '{}' forward to {}", name, short_id(tip));
  }

  void place_aside(const std::string& base, const Hash& tip) {
    const auto has_it = [&](const auto& branch) {
      return base_of(branch.first) == base && includes(branch.second, tip);
    };
    if (std::ranges::any_of(head_.branches, has_it)) return;
    const std::string name = set_aside(base, tip);
    if (base == head_.branch) {
      say("Both sides have worked on '{}', so theirs is the branch '{}'. Merge it with `toco merge {} {}`",
          base, name, file_, shell_word(name));
    } else {
      say("Both sides have worked on '{}', so theirs is the branch '{}'", base, name);
    }
  }

  /// Gives the version a branch beside `base`, and loses nothing by it.
  std::string set_aside(const std::string& base, const Hash& tip) {
    const auto merged_into = head_.branches.find(base);
    std::string chosen;
    for (const auto& [name, old] : head_.branches) {
      if (name == base || name == head_.branch || base_of(name) != base) continue;
      if (includes(tip, old)) {
        chosen = name;
        break;
      }
      if (chosen.empty() && merged_into != head_.branches.end() && includes(merged_into->second, old))
        chosen = name;
    }
    for (int k = 1; chosen.empty(); ++k) {
      std::string name = base + std::string(aside_mark) + (k == 1 ? "" : fmt::format("-{}", k));
      if (!head_.branches.contains(name)) chosen = std::move(name);
    }
    head_.branches[chosen] = tip;
    return chosen;
  }

  std::string branch_at(const Hash& tip, bool apart) {
    for (const auto& [name, newest] : head_.branches) {
      if (newest == tip && name != head_.branch && (!apart || base_of(name) != name)) return name;
    }
    std::string name = set_aside(base_of(offer_.branch), tip);
    say("The program of the state is the branch '{}'", name);
    return name;
  }

  const store::Transaction& view_;
  versions::Head& head_;
  const Offer& offer_;
  std::string file_;
  std::map<Hash, Version> versions_;
  State working_;
  Placing placing_;
};

}  // namespace

Placing place_branches(const store::Transaction& view, versions::Head& head,
                       const std::optional<State>& working, const Offer& offer, bool apart,
                       const std::string& file) {
  Placer placer(view, head, offer, file);
  return working ? std::move(placer).add_to(*working, apart) : std::move(placer).copy();
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("-_./").find(letter) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
  return text + "'";
}

}  // namespace toco::sharing
