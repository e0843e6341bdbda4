// The passes that wrap a kernel's body. vm/kernels/offload.cpp runs them.
#include "compiler/spirv/shaders.h"

#include "compiler/spirv/numbers.h"

namespace toco::spirv {
namespace {

using ir::NodeId;
using ir::Op;
using kernels::Form;

/// All that the passes of one kernel are written from.
struct Subject {
  const ir::Module& module;
  const Schedules& schedules;
  const Kernel& kernel;
  const Launchable& launch;
  Bytes bytes;
  const ir::Function& function = module.functions[kernel.function];
  const ir::Node& node = function[kernel.node];

  [[nodiscard]] Slot input(std::size_t k) const {
    return {static_cast<std::uint32_t>(kernels::FirstInputSlot + k), fmt::format("in{}", k)};
  }
  [[nodiscard]] Slot output(std::size_t k) const {
    return {input(launch.arrays.size() + k).number, fmt::format("out{}", k)};
  }
  [[nodiscard]] std::span<const Scalar> columns(std::size_t output) const {
    return module.columns(ir::LayoutId{launch.outputs[output].layout});
  }
};

/// A compute shader in which the kernel's body can run.
class BodyPass : public Compute {
 public:
  explicit BodyPass(const Subject& subject, bool in_runs = false)
      : Compute(subject.bytes, subject.launch.sizes.size(), in_runs),
        context_{subject.module, subject.schedules, text},
        writer_(context_, subject.kernel.function, code) {
    const Launchable& launch = subject.launch;
    for (std::size_t k = 0; k < launch.arrays.size(); ++k)
      writer_.bind_array(launch.arrays[k], subject.input(k));
    const std::size_t slots = subject.output(launch.outputs.size()).number;
    for (std::size_t k = 0; k < launch.values.size(); ++k) {
      const NodeId id = launch.values[k];
      writer_.define(id, text.uniform(kernels::value_offset(slots, k), subject.function[id].type,
                                      fmt::format("value{}", k)));
    }
    if (launch.facts.has_fuel == 0) return;
    context_.burn = text.uniform(offsetof(kernels::Pass, burn), Scalar::I32, "burn");
    text.define(fmt::format("int fuel = {};\n", kernels::fuel_steps));
  }

  BodyWriter& writer() { return writer_; }
  [[nodiscard]] const std::string& burn() const { return context_.burn; }

  // A driver that has used up its cap ends every later loop after one trip. It counts for several invocations
  // together, so their own fuel cannot tell.
  Shader finish_checked(std::string_view name) {
    if (context_.burn.empty()) return finish(name);
    code.open("if ({} != 0)", context_.burn);
    code.line("int probe = 0;");
    code.line("for (int trip = 0; trip < 3 * {}; ++trip) probe = probe * 3 + 1;", context_.burn);
    code.line("if (fuel < 0 || probe != 13) {}", text.store({status_slot, one_word}, "0", "1u"));
    code.close();
    return finish(name);
  }

 private:
  Context context_;
  BodyWriter writer_;
};

void store_item(Compute& pass, const Slot& slot, std::span<const Scalar> columns, const std::string& index,
                std::span<const std::string> leaves) {
  for (std::size_t k = 0; k < columns.size(); ++k)
    pass.code.line("{}", pass.text.store({slot, columns, k}, index, leaves[k]));
}

/// A leaf that a `Generate` stores.
struct Store {
  Slot slot;
  std::span<const Scalar> layout;
  std::size_t index = 0;
  std::size_t result = 0;

  [[nodiscard]] Column column() const { return {slot, layout, index}; }
};

/// Has the body read each original through its output, and lists the leaves that it does not leave as they
/// are.
std::vector<Store> plan_stores(const Subject& subject, BodyPass& pass) {
  std::vector<Store> stores;
  for (std::size_t k = 0, leaf = 0; k < subject.launch.outputs.size(); ++k) {
    const std::uint32_t input = subject.launch.outputs[k].original;
    const NodeId original = input != kernels::none ? subject.launch.arrays[input] : ir::no_node;
    if (original != ir::no_node) pass.writer().bind_array(original, subject.output(k));
    for (std::size_t column = 0; column < subject.columns(k).size(); ++column, ++leaf) {
      const ir::Node& result = subject.function[subject.function[subject.node.body].results[leaf]];
      const bool is_kept = result.op == Op::Item && result.operands[0] == original && result.imm == column;
      if (!is_kept) stores.push_back({subject.output(k), subject.columns(k), column, leaf});
    }
  }
  return stores;
}

Shader generate(const Subject& subject) {
  BodyPass pass(subject);
  const std::vector<Store> stores = plan_stores(subject, pass);
  Names position{"x", "y", "z"};
  position.resize(subject.launch.sizes.size());
  const Names leaves = pass.writer().run(subject.node.body, position.size() == 1 ? Names{"i"} : position);
  for (const Store& store : stores)
    pass.code.line("{}", pass.text.store(store.column(), "i", leaves[store.result]));
  return pass.finish_checked("fill");
}

// The last invocation may go on into the arrays' spare room, where rubbish does no harm to a body with no
// loops.
Shader generate_by_fours(const Subject& subject) {
  BodyPass pass(subject, true);
  BodyWriter& writer = pass.writer();
  const std::vector<Store> stores = plan_stores(subject, pass);
  std::set<NodeId> loaded;
  for (const NodeId id : subject.kernel.survey.own_items) {
    const ir::Node& item = subject.function[id];
    const Column column{writer.slot_of(item.operands[0]), subject.module.columns(item.layout), item.imm};
    if (!has_quads(column.layout)) continue;
    pass.code.line("uvec4 loaded{} = {};", ir::index_of(id), pass.text.quad(column, "i", false));
    loaded.insert(id);
  }
  for (const Store& store : stores) pass.code.line("uvec4 made{};", store.result);
  for (int lane = 0; lane < 4; ++lane) {
    writer.special = [&](NodeId id) {
      if (!loaded.contains(id)) return false;
      writer.define(id, pass.text.from_bits(subject.function[id].type,
                                            fmt::format("loaded{}[{}]", ir::index_of(id), lane)));
      return true;
    };
    pass.code.open("/* Item {} of four. */", lane + 1);
    const Names leaves =
        writer.run(subject.node.body, {writer.variable(Scalar::I32, "at", fmt::format("first + {}", lane))});
    for (const Store& store : stores)
      pass.code.line("made{}[{}] = {};", store.result, lane,
                     pass.text.to_bits(store.column().type(), leaves[store.result]));
    pass.code.close();
  }
  for (const Store& store : stores)
    pass.code.line("{} = made{};", pass.text.quad(store.column(), "i", true), store.result);
  return pass.finish("fill");
}

// The result of a run is a word for each leaf, which is how the host wants the last one.
Shader join_runs(const Subject& subject, bool of_items) {
  static constexpr std::array words{Scalar::U64};
  BodyPass pass(subject, true);
  const ir::Nodes& leaves = subject.function[subject.node.body].results;
  const auto type = [&](std::size_t k) { return subject.function[leaves[k]].type; };
  const auto item = [&](const std::string& index) {
    const std::string at = pass.writer().variable(Scalar::I32, "at", "first + " + index);
    if (of_items) return pass.writer().run(subject.node.body, {at});
    Names loaded;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const std::string word =
          pass.text.load_bits({from_slot, words}, fmt::format("at * {} + {}", leaves.size(), k));
      loaded.push_back(
          pass.writer().variable(type(k), fmt::format("leaf{}", k),
                                 pass.text.from_bits(type(k), size_of(type(k)) == 8 ? word : word + ".x")));
    }
    return loaded;
  };
  const Names totals =
      pass.writer().join(subject.kernel.node, pass.writer().variable(Scalar::I32, "count", "end - first"),
                         kernels::max_run, item);
  for (std::size_t k = 0; k < totals.size(); ++k) {
    const std::string bits = pass.text.to_bits(type(k), totals[k]);
    pass.code.line("{}",
                   pass.text.store_bits({to_slot, words}, fmt::format("i * {} + {}", leaves.size(), k),
                                        size_of(type(k)) == 8 ? bits : fmt::format("uvec2({}, 0u)", bits)));
  }
  return pass.finish_checked(of_items ? "join items" : "join results");
}

std::string identity(ShaderText& text, std::optional<Op> join, Scalar type) {
  return literal(text, type, join ? ir::identity_of(*join, type).value_or(0) : 0);
}

// A step from the identity gives that step's term.
Shader fill_terms(const Subject& subject) {
  BodyPass pass(subject);
  const std::span<const Scalar> columns = subject.columns(0);
  Names arguments{"i"};
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const std::string start =
        fmt::format("i == 0 ? {} : {}", pass.writer().name(subject.node.operands[k + 1]),
                    identity(pass.text, subject.kernel.joins[k], columns[k]));
    arguments.push_back(pass.writer().variable(columns[k], fmt::format("start{}", k), start));
  }
  const Names results = pass.writer().run(subject.node.body, arguments);
  store_item(pass, subject.output(0), columns, "i", std::span(results).subspan(1));
  return pass.finish_checked("fill");
}

Shader fill_kept(const Subject& subject) {
  BodyPass pass(subject);
  const Names results = pass.writer().run(subject.node.body, {"i"});
  pass.code.line("{}", pass.text.store({key_slot, one_word}, "i", "uint(" + results[0] + ")"));
  pass.code.open("if ({})", results[0]);
  store_item(pass, to_slot, subject.columns(0), "i", std::span(results).subspan(1));
  pass.code.close();
  return pass.finish_checked("fill");
}

/// Runs one step of a scatter on an item with the leaves `old`. It declares `target`, which is -1 if the step
/// changes nothing, and gives the new leaves.
Names run_update(const Subject& subject, BodyPass& pass, const std::string& index, const Names& old) {
  BodyWriter& writer = pass.writer();
  const std::span<const Scalar> columns = subject.columns(0);
  const NodeId array = subject.function[subject.node.body].params[1];
  writer.variable(Scalar::I32, "target", "-1");
  Names leaves;
  for (std::size_t k = 0; k < columns.size(); ++k)
    leaves.push_back(writer.variable(columns[k], fmt::format("new{}", k), old[k]));
  writer.special = [&](NodeId id) {
    const ir::Node& node = subject.function[id];
    if (node.op == Op::Item && node.operands[0] == array) {
      writer.define(id, old[node.imm]);
    } else if (node.op == Op::Set) {
      const std::span<const NodeId> operands = std::span(node.operands).subspan(1);
      pass.code.line("target = {};",
                     pass.text.locate(subject.output(0), writer.names(operands.first(node.imm))));
      for (std::size_t k = 0; k < leaves.size(); ++k)
        pass.code.line("{} = {};", leaves[k], writer.name(operands[node.imm + k]));
    } else if (node.is_ref()) {
      pass.code.line("if ({}{}) target = -1;", node.operands[1] == array ? "" : "!",
                     writer.name(node.operands[0]));
    } else {
      return false;
    }
    return true;
  };
  writer.run(subject.node.body, {index});
  writer.special = nullptr;
  return leaves;
}

Names identities(const Subject& subject, ShaderText& text) {
  Names all;
  for (const Scalar type : subject.columns(0))
    all.push_back(identity(text, subject.kernel.joins[all.size()], type));
  return all;
}

Names load_item(const Subject& subject, BodyPass& pass, const std::string& index) {
  const std::span<const Scalar> columns = subject.columns(0);
  Names leaves;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    leaves.push_back(pass.writer().variable(columns[k], fmt::format("leaf{}", k),
                                            pass.text.load({subject.output(0), columns, k}, index)));
  }
  return leaves;
}

Shader update_atomically(const Subject& subject) {
  static const std::map<Op, std::string_view> functions{{Op::Add, "Add"},  {Op::Min, "Min"},
                                                        {Op::Max, "Max"},  {Op::BitAnd, "And"},
                                                        {Op::BitOr, "Or"}, {Op::BitXor, "Xor"}};
  BodyPass pass(subject);
  const Names terms = run_update(subject, pass, "i", identities(subject, pass.text));
  pass.code.open("if (target >= 0)");
  for (std::size_t k = 0; k < terms.size(); ++k) {
    if (const std::optional<Op> join = subject.kernel.joins[k]) {
      pass.code.line("atomic{}({}, {});", functions.at(*join),
                     pass.text.atomic({subject.output(0), subject.columns(0), k}, "target"), terms[k]);
    }
  }
  pass.code.close();
  return pass.finish_checked("update");
}

// No place depends on the old item, so any will do here.
Shader locate_updates(const Subject& subject) {
  BodyPass pass(subject);
  run_update(subject, pass, "i", identities(subject, pass.text));
  if (subject.kernel.form == Form::ScatterLast) {
    pass.code.line("{}", pass.text.store({key_slot, one_word}, "i", "uint(target)"));
    pass.code.line("if (target >= 0) {}", pass.text.store({to_slot, one_word}, "target", "0u"));
  } else {
    store_item(pass, to_slot, entry_columns(Scalar::U32), "i", Names{"uint(i)", "uint(target)"});
  }
  return pass.finish_checked("locate");
}

Shader update_last(const Subject& subject) {
  BodyPass pass(subject);
  pass.code.line("int place = int({});", pass.text.load({key_slot, one_word}, "i"));
  pass.code.line("if (place < 0 || {} != uint(i)) return;", pass.text.load({to_slot, one_word}, "place"));
  const Names leaves = run_update(subject, pass, "i", load_item(subject, pass, "place"));
  store_item(pass, subject.output(0), subject.columns(0), "place", leaves);
  return pass.finish_checked("update");
}

// The entries are sorted by place, and so each item's updates are together and in their order.
Shader update_in_order(const Subject& subject) {
  BodyPass pass(subject);
  const auto entry = [&](std::size_t column, const std::string& index) {
    return fmt::format("int({})", pass.text.load({from_slot, entry_columns(Scalar::U32), column}, index));
  };
  pass.code.line("int place = {};", entry(1, "i"));
  pass.code.line("if (place < 0 || (i > 0 && {} == place)) return;", entry(1, "i - 1"));
  const Names item = load_item(subject, pass, "place");
  pass.code.open("for (int at = i; at < {} && {} == place; ++at)", pass.size(0), entry(1, "at"));
  pass.code.line("if ((fuel -= {}) < 0) break;", pass.burn());
  const Names next =
      run_update(subject, pass, pass.writer().variable(Scalar::I32, "update", entry(0, "at")), item);
  for (std::size_t k = 0; k < item.size(); ++k) pass.code.line("{} = {};", item[k], next[k]);
  pass.code.close();
  store_item(pass, subject.output(0), subject.columns(0), "place", item);
  return pass.finish_checked("update");
}

std::vector<Shader> sort(const Subject& subject) {
  const auto key = static_cast<Scalar>(subject.node.imm);
  return {rank_keys(subject.bytes, key, subject.input(1)), merge_entries(key),
          gather(subject.bytes, subject.columns(0), subject.input(0), subject.output(0))};
}

}  // namespace

std::vector<Shader> write_shaders(const ir::Module& module, const Schedules& schedules, const Kernel& kernel,
                                  const Launchable& launch, Bytes bytes) {
  static constexpr std::array<std::optional<Op>, 1> sum{Op::Add};
  const Subject subject{module, schedules, kernel, launch, bytes};
  switch (kernel.form) {
    case Form::Generate: return {launch.facts.run == 1 ? generate(subject) : generate_by_fours(subject)};
    case Form::Reduce: return {join_runs(subject, true), join_runs(subject, false)};
    case Form::Scan:
      return {fill_terms(subject), total_runs(bytes, subject.columns(0), kernel.joins),
              spread_totals(bytes, subject.columns(0), kernel.joins)};
    case Form::Collect:
      return {fill_kept(subject), total_runs(bytes, one_word, sum), spread_totals(bytes, one_word, sum),
              pack(bytes, subject.columns(0), subject.output(0))};
    case Form::Sort: return sort(subject);
    case Form::ScatterAtomic: return {update_atomically(subject)};
    case Form::ScatterLast: return {locate_updates(subject), claim_items(), update_last(subject)};
    case Form::ScatterInOrder: break;
  }
  return {locate_updates(subject), merge_entries(Scalar::U32), update_in_order(subject)};
}

}  // namespace toco::spirv
