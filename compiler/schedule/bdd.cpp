#include "compiler/schedule/bdd.h"

#include <bdd.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <unordered_set>

#include "compiler/ir/deep_stack.h"

// The header points these names at its C++ wrappers.
#undef bdd_ithvar
#undef bdd_makeset

// BuDDy's stack of intermediate results. Its collector may read entries that were never written.
extern "C" int* bddrefstack;

namespace toco::schedule {
namespace {

/// BuDDy ends the process if it is asked for 2^21.
constexpr int max_variables = 2'000'000;

std::mutex manager_mutex;

int raw(Bdd a) { return static_cast<int>(a); }
Bdd keep(int node) { return static_cast<Bdd>(bdd_addref(node)); }

// If the hook returned, every later result would silently be false.
void on_error(int code) {
  if (code == BDD_NODENUM || code == BDD_NODES || code == BDD_MEMORY) throw OverBudget();
  throw std::logic_error(std::string("BuDDy: ") + bdd_errstring(code));
}

}  // namespace

Bdds::Bdds(int variables, int node_budget) : lock_(manager_mutex) {
  if (variables > max_variables)
    throw ir::TooLarge("the program has over " + std::to_string(max_variables) + " conditions");
  variables = std::max(variables, 1);
  const int initial_nodes = 2 * variables + std::min(node_budget / 2, 4000);
  if (bdd_init(initial_nodes + 8, 1000) != 0) throw OverBudget();
  bdd_gbc_hook(nullptr);
  bdd_setvarnum(variables);
  std::fill_n(bddrefstack, 2 * variables + 4, 0);
  bdd_setcacheratio(4);
  bdd_setmaxincrease(node_budget);
  bdd_setmaxnodenum(bdd_getallocnum() + node_budget);
  bdd_error_hook(on_error);
}

Bdds::~Bdds() { bdd_done(); }

Bdd Bdds::variable(int index) { return keep(bdd_ithvar(index)); }
Bdd Bdds::both(Bdd a, Bdd b) { return keep(bdd_apply(raw(a), raw(b), bddop_and)); }
Bdd Bdds::either(Bdd a, Bdd b) { return keep(bdd_apply(raw(a), raw(b), bddop_or)); }
Bdd Bdds::negate(Bdd a) { return keep(bdd_not(raw(a))); }
Bdd Bdds::choose(Bdd condition, Bdd a, Bdd b) { return keep(bdd_ite(raw(condition), raw(a), raw(b))); }
Bdd Bdds::given(Bdd a, Bdd cube) { return keep(bdd_restrict(raw(a), raw(cube))); }
Bdd Bdds::simplify(Bdd a, Bdd care) { return keep(bdd_simplify(raw(a), raw(care))); }
bool Bdds::implies(Bdd a, Bdd b) { return keep(bdd_apply(raw(a), raw(b), bddop_diff)) == Bdd::False; }

Bdd Bdds::exists(Bdd a, std::span<const int> variables) {
  std::vector<int> set(variables.begin(), variables.end());
  std::ranges::sort(set);
  const Bdd cube = keep(bdd_makeset(set.data(), static_cast<int>(set.size())));
  return keep(bdd_exist(raw(a), raw(cube)));
}

int Bdds::size(Bdd a) { return bdd_nodecount(raw(a)); }

// `bdd_support` keeps a buffer that does not survive `bdd_done`.
std::vector<int> Bdds::support(Bdd a) {
  std::vector<int> variables;
  std::unordered_set<int> seen;
  for (std::vector<int> open{raw(a)}; !open.empty();) {
    const int node = open.back();
    open.pop_back();
    if (node < 2 || !seen.insert(node).second) continue;
    variables.push_back(bdd_var(node));
    open.insert(open.end(), {bdd_low(node), bdd_high(node)});
  }
  std::ranges::sort(variables);
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

bool Bdds::is_cube(Bdd a) {
  int node = raw(a);
  while (node >= 2 && (bdd_low(node) == 0 || bdd_high(node) == 0))
    node = std::max(bdd_low(node), bdd_high(node));
  return node == 1;
}

std::vector<int> Bdds::example(Bdd a) {
  std::vector<int> ones;
  for (int node = raw(a); node >= 2;) {
    if (bdd_low(node) == 0) ones.push_back(bdd_var(node));
    node = bdd_low(node) == 0 ? bdd_high(node) : bdd_low(node);
  }
  return ones;
}

}  // namespace toco::schedule
