// Expressions are made from the patterns of a small grammar. In a pattern:
//   <T>  is an expression of type T that is always present;   <?T>  is one that can be absent;
//   <=name:T>  declares a parameter, in scope until the matching <.>, and  <name>  repeats it;
//   N stands for the number type that was asked for, M for another, and A for any type.
#include "tests/compiler/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

namespace toco::testing {
namespace {

using Texts = std::vector<std::string>;

const Texts integers = {"i32", "i32", "u32", "u8", "i64", "u64"};
const Texts numbers = {"i32", "i32", "i32", "f32", "f32", "u32", "u8", "i64", "u64", "f64"};
const Texts items = {"i32", "i32", "f32", "u8", "Rec", "Rec", "bool", "f64", "text"};
const Texts stored = {"i32",   "i32",  "f32",    "bool",    "bool",  "u64",   "Rec",
                      "Opt",   "text", "[i32]",  "[i32]",   "[i32]", "[f32]", "[Rec]",
                      "[Rec]", "[u8]", "[text]", "[[i32]]", "Grid",  "Grid",  "Bag"};

const std::map<std::string, Texts> leaves = {
    {"i32",
     {"tick", "knob", "i32(0)", "i32(1)", "i32(2)", "i32(-1)", "i32(7)", "(tick * 37)", "i32(-2147483648)"}},
    {"u32", {"u32(tick)", "u32(3)", "u32(4294967295)", "(u32(knob) * 2654435761)"}},
    {"u8", {"u8(tick)", "u8(1)", "u8(200)"}},
    {"i64", {"i64(knob)", "i64(-1)", "(i64(tick) << 33)"}},
    {"u64", {"u64(knob)", "u64(5)"}},
    {"f32", {"f32(tick)", "dt", "f32(0.3)", "f32(-1.5)", "f32(0)", "(f32(knob) * 1e9)"}},
    {"f64", {"f64(knob)", "f64(0.1)"}},
    {"bool",
     {"(tick % 2 == 0)", "(tick % 3 == 0)", "(tick % 3 == 1)", "(knob == 1)", "(knob == 2)", "present(poke)",
      "true"}},
    {"text", {"\"a\"", "\"\"", "\"t{tick}\""}},
    {"Rec", {"{a: tick, b: dt}", "{a: knob, b: f32(2)}"}},
    {"Opt", {"Opt.none", "Opt.some(tick)", "Opt.many([knob])"}},
    {"Bag", {"{n: knob, xs: range(5)}"}},
    {"Grid", {"grid(tick * 23 + 3, 3, (x, y) => u8(x * 5 + y))", "grid(270, knob & 3, (x, y) => u8(x ^ y))"}},
    {"[i32]", {"range(tick * 9)", "[knob, 3, 1]", "map(range(37), k => k * k % 11 - knob)"}},
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long patterns go on over several lines.
const Texts any_patterns = {
    "(<A> when <bool> else <A>)",
    "(<A> when <bool> else <A>)",
    "(<?A> else <A>)",
    "(<?A> else <?A> else <A>)",
    "loop(<i32> & 3, <A>, (<=s:A>, <=i:i32>) => <?A>)<.><.>",
    "fold(<[i32]>, <A>, (<=s:A>, <=x:i32>) => <?A>)<.><.>",
};
const Texts number_patterns = {
    "(<N> + <N>)",
    "(<N> - <N>)",
    "(<N> * <N>)",
    "(<N> / <N>)",
    "min(<N>, <N>)",
    "max(<N>, <N>)",
    "mod(<N>, <N>)",
    "(-<N>)",
    "abs(<N>)",
    "N(<M>)",
    "N(<M>)",
    "N(<bool>)",
    "sum(map(<[i32]>, <=x:i32> => <N>))<.>",
    "<[N]>[<i32>]",
    "reduce(<[N]>, <N>, (<=a:N>, <=b:N>) => <a> * 3 - <b>)<.><.>",
    "reduce(<[N]>, <N>, max)",
    "sum(<[N]>)",
    "fold(<[N]>, <N>, (s, <=x:N>) => s + <N> when <bool>)<.>",
    "sum(map(range(<i32> & 7), <=x:i32> => <N>))<.>",
    "{ let <=xs:[N]:[N]> let <=j:i32:i32> return loop(<i32> & 7, N(0), (s, i) => s * 3 + <xs>[<j> + i]) "
    "}<.><.>",
    "loop(<i32> & 15, <N>, (<=s:N>, <=i:i32>) => <s> + <N> when <bool>)<.><.>",
};
const Texts integer_patterns = {"(<N> % <N>)",   "(<N> & <N>)",   "(<N> ^ ~<N>)",         "(<N> << <i32>)",
                                "(<N> >> <u8>)", "popcount(<N>)", "(clz(<N>) | ctz(<N>))"};
const Texts float_patterns = {"sqrt(<N>)", "floor(<N>)", "round(<N>)", "(ceil(<N>) - trunc(<N>))",
                              "fma(<N>, <N>, <N>)"};
const Texts array_patterns = {
    "map(<[A]>, (<=x:A>, <=i:i32>) => <A>)<.><.>",
    "map(<[i32]>, <=x:i32> => <A>)<.>",
    "map(range(<i32> & 63), <=i:i32> => <A>)<.>",
    "collect(<[A]>, <=x:A> => <?A>)<.>",
    "filter(<[A]>, <=x:A> => <bool>)<.>",
    "set(<[A]>, <i32> & 7, <A>)",
    "set(<[A]>, <i32>, <A>)",
    "slice(<[A]> ++ <[A]>, <i32> & 3, 70)",
    "slice(<[A]> ++ [<?A>], 0, 70)",
    "[<A>, <?A>, <A>]",
    "sort(<[A]>, <=x:A> => <M>)<.>",
    "scatter(<[A]>, map(<[i32]>, <=x:i32> => {at: <i32> & 15, value: <A>}))<.>",
    "scatter(<[A]>, map(<[i32]>, x => {at: x & 3, value: x}), (<=o:A>, <=n:i32>) => <?A>)<.><.>",
    "scan(<[i32]>, <A>, (<=s:A>, <=x:i32>) => <?A>)<.><.>",
    "{ let <=xs:[A]:[A]> return map(<xs>, (x, i) => <xs>[i + 1] when <bool> else <xs>[i - knob]) }<.>",
};

const std::map<std::string, Texts> patterns = {
    {"i32",
     {"<Rec>.a", "len(<[Rec]>)", "len(<text>)", "(<Opt>.some else <i32>)",
      "count(<[i32]>, <=x:i32> => <bool>)<.>", "(<i32> & 7)", "<Bag>.n", "size(<Grid>).x",
      "(poke else <i32>)", "sum(map(<Grid>, (v, x, y) => i32(v) * x + y))"}},
    {"u32", {"bits(<f32>)"}},
    {"u8", {"<Grid>[<i32>, <i32> & 3]", "sum(<Grid>)"}},
    {"f32", {"<Rec>.b", "from_bits(<u32>)", "sin(<f32>)"}},
    {"bool",
     {"(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<M> < <M>)", "(<M> >= <M>)",
      "(<i32> == <i32>)", "(<i32> & 3 == 1)", "(<?bool> and <?bool>)", "present(<?i32>)",
      "(<[i32]> == <[i32]>)", "(<text> < <text>)", "any(<[i32]>, <=x:i32> => <bool>)<.>", "<[bool]>[<i32>]"}},
    {"text", {"slice(<text> ++ <text>, 0, 20)", "text(<M>)", "<[text]>[<i32> & 3]"}},
    {"Rec", {"{a: <i32>, b: <f32>}", "{(<Rec>) with a: <?i32>}", "<[Rec]>[<i32> & 7]", "sum(<[Rec]>)"}},
    {"Opt", {"Opt.some(<i32>)", "Opt.many(<[i32]>)"}},
    {"Bag",
     {"{n: <i32>, xs: <[i32]>}", "{(<Bag>) with xs: <?[i32]>}",
      "{ let <=b:Bag:Bag> return {<b> with xs: set(<b>.xs, <i32> & 3, <i32>)} }<.>"}},
    {"Grid",
     {"map(<Grid>, (<=v:u8>, <=x:i32>, <=y:i32>) => <u8>)<.><.><.>",
      "set(<Grid>, <i32> & 3, <i32> & 1, <u8>)",
      "{ let <=g:Grid:Grid> return map(<g>, (v, x, y) => <g>[x - 1, y] + <g>[x + knob, y + 1] * v) }<.>",
      "{ let <=g:Grid:Grid> return map(<g>, (v, x, y) => <g>[x - 1, y] + <g>[x + 1, y] + v + <g>[x - 1, y + "
      "1] + <g>[x + 1, y + 1] + <g>[x - 3, y]) }<.>"}},
    {"[i32]",
     {"<Bag>.xs",
      "{ let <=g:[u8]:[u8]> return map(<g>, (v, i) => i32(<g>[i - 2]) + i32(<g>[i - 1]) + i32(v) + i32(<g>[i "
      "+ 1]) + i32(<g>[i + 2])) }<.>",
      "(<Opt>.many else <[i32]>)", "slice(flatten(<[[i32]]>), 0, 70)", "<[[i32]]>[<i32> & 1]",
      "slice(collect(<Grid>, (v, x, y) => x + y when v > 9), 0, 70)"}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

class Generator {
 public:
  Generator(std::uint64_t seed, Numbers kinds) : random_(seed), has_floats_(kinds == Numbers::All) {}

  std::string program() {
    std::string text = fit("type Rec = {a: i32, b: f32}\n") +
                       "type Opt = enum {none, some: i32, many: [i32]}\ntype Bag = {n: i32, "
                       "xs: [i32]}\n"
                       "type Grid = [u8, 2]\nin knob: i32 = 3\nin poke: event i32\n";
    std::vector<Variable> states;
    for (std::size_t k = 0, count = 1 + below(3); k < count; ++k) {
      states.push_back({fmt::format("s{}", k), pick(stored)});
      text += fmt::format("state {}: {} = {}\n", states.back().name, states.back().type,
                          expression(states.back().type, 1));
      scope_.push_back(states.back());
    }
    for (std::size_t k = 0, count = 1 + below(5); k < count; ++k) {
      const std::string type = below(2) == 0 ? pick(scope_).type : below(2) == 0 ? "bool" : pick(stored);
      text += fmt::format("let v{}: {} = {}\n", k, type, expression(type, 2));
      scope_.push_back({fmt::format("v{}", k), type});
    }
    for (const Variable& state : states)
      text += fmt::format("next {} = {}\n", state.name, maybe(state.type, 2 + static_cast<int>(below(2))));
    for (std::size_t k = 0, count = 1 + below(2); k < count; ++k)
      text += fmt::format("out o{} = {}\n", k, maybe(pick(scope_).type, 2));
    if (below(6) == 0) {
      text += expand(std::string("out keyed = each(<[i32]>, k => k") + (below(2) == 0 ? "" : " & 7") +
                         ", <=x:i32> => { state <=t:A:A> next <t> = <?A> return <?A> "
                         "})<.><.>\n",
                     pick(items), 2);
    }
    if (below(8) == 0) {
      text += expand("out again = restart(<bool>, () => { state <=t:A:A> next <t> = <?A> return <t> })<.>\n",
                     pick(stored), 1);
    }
    // Enough calls for the function to be shared, outside a kernel or inside one.
    if (below(8) == 0) {
      text += expand(
          has_floats_
              ? "fn often(<=p:i32>, <=q:f32>) = { let r = i32(sin(<q>) * 99) + <i32> return r * <p> }<.><.>\n"
              : "fn often(<=p:i32>, <=q:i32>) = { let r = (<q> ^ <p>) * <i32> + <i32> return r * <p> "
                "}<.><.>\n",
          "i32", 2);
      const bool in_kernel = below(3) == 0;
      std::string calls = in_kernel ? "k" : "tick";
      for (int k = 0; k < (in_kernel ? 12 : 4); ++k)
        calls = fmt::format("often({}, {}({} + {}))", calls, has_floats_ ? "f32" : "i32",
                            in_kernel ? "k" : "knob", k + 50);
      text += in_kernel ? "out shared = map(range(tick * 7), k => " + calls + ")\n"
                        : "out shared = " + calls + "\n";
    }
    // Enough work for threads to share.
    if (below(12) == 0) {
      text += expand(
          "state big = range(4099)\nnext big = map(big, (<=x:i32>, <=i:i32>) => loop(300 when <i> & 255 == 0 "
          "else 0, <i32>, s => s * 3 + <i>))<.><.>\n",
          "i32", 1);
      text += fmt::format("out total = sum(map(big, x => loop(300 when x & 255 == 0 else 0, {})))\n",
                          has_floats_ ? "f32(x), s => s * 0.99" : "x, s => s * 99");
    }
    return text;
  }

 private:
  struct Variable {
    std::string name;
    std::string type;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  std::string pick(const Texts& choices) {
    while (true) {
      std::string choice = fit(choices[below(choices.size())]);
      if (has_floats_ || (choice.find("f32") == std::string::npos && choice.find("f64") == std::string::npos))
        return choice;
    }
  }
  /// Without floats, the second field of `Rec` is a `u64`.
  [[nodiscard]] std::string fit(std::string text) const {
    static const std::map<std::string, std::string> changes{{"b: dt", "b: u64(tick)"},
                                                            {"b: f32", "b: u64"},
                                                            {"b: <f32>", "b: <u64>"},
                                                            {"bits(<f32>)", "u32(<Rec>.b)"}};
    for (const auto& [from, to] : changes) {
      if (const std::size_t at = text.find(from); !has_floats_ && at != std::string::npos)
        text.replace(at, from.size(), to);
    }
    return text;
  }
  static bool is_in(const Texts& types, const std::string& type) {
    return std::ranges::count(types, type) != 0;
  }

  std::string maybe(const std::string& type, int depth) {
    const std::size_t choice = below(8);
    if (choice < 2) return expression(type, depth);
    if (choice == 2 && is_in(items, type)) return expand("get(<[A]>, <i32> & 7)", type, depth - 1);
    if (choice == 3) return expand("(<A> when <bool> else <A> when <bool>)", type, depth - 1);
    const std::string value = expression(type, depth);
    return fmt::format("({} when {})", value, expression("bool", std::min(depth, 1)));
  }

  std::string leaf(const std::string& type) {
    std::vector<Variable> known;
    for (const Variable& variable : scope_) {
      if (variable.type == type) known.push_back(variable);
    }
    if (!known.empty() && below(5) != 0) return below(2) == 0 ? known.back().name : pick(known).name;
    if (leaves.contains(type)) return pick(leaves.at(type));
    return expand("map(range(tick * 5 + 2), <=i:i32> => <A>)<.>", type.substr(1, type.size() - 2), 0);
  }

  std::string expression(const std::string& type, int depth) {
    if (depth <= 0 || below(6) == 0) return leaf(type);
    const std::size_t choice = below(10);
    if (choice < 2) return expand(pick(any_patterns), type, depth - 1);
    if (patterns.contains(type) && (choice < 4 || (!is_in(numbers, type) && type[0] != '[')))
      return expand(pick(patterns.at(type)), type, depth - 1);
    if (type[0] == '[') return expand(pick(array_patterns), type.substr(1, type.size() - 2), depth - 1);
    return expand(pick(choice < 8              ? number_patterns
                       : is_in(integers, type) ? integer_patterns
                                               : float_patterns),
                  type, depth - 1);
  }

  std::string expand(const std::string& pattern, const std::string& type, int depth) {
    const std::string other = pick(numbers);
    const auto resolve = [&](const std::string& name) {
      if (name == "A" || name == "N") return type;
      return name == "[A]" || name == "[N]" ? "[" + type + "]" : name == "M" ? other : name;
    };
    std::map<std::string, std::string> names;
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] != '<' || pattern[at + 1] == ' ' || pattern[at + 1] == '<') {
        text += pattern[at] == 'N' ? type : std::string(1, pattern[at]);
        continue;
      }
      const std::size_t end = pattern.find('>', at);
      const std::string part = pattern.substr(at + 1, end - at - 1);
      at = end;
      if (part == ".") {
        scope_.pop_back();
      } else if (part[0] == '=') {
        // With a second type, as in <=name:T:T>, it is a definition and gets a value.
        const std::size_t first = part.find(':');
        const std::size_t last = part.rfind(':');
        const Variable made{fmt::format("{}_{}", part.substr(1, first - 1), ++count_),
                            resolve(part.substr(last + 1))};
        text += made.name + (first != last ? " = " + expression(made.type, depth) : "");
        names[part.substr(1, first - 1)] = made.name;
        scope_.push_back(made);
      } else if (names.contains(part)) {
        text += names[part];
      } else {
        text += part[0] == '?' ? maybe(resolve(part.substr(1)), depth) : expression(resolve(part), depth);
      }
    }
    return text;
  }

  std::mt19937_64 random_;
  bool has_floats_;
  std::vector<Variable> scope_;
  int count_ = 0;
};

}  // namespace

std::string generate_program(std::uint64_t seed, Numbers kinds) { return Generator(seed, kinds).program(); }

}  // namespace toco::testing
