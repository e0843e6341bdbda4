#include "compiler/quote/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "compiler/quote/guest.h"
#include "compiler/quote/sealed.h"
#include "compiler/quote/source_of.h"
#include "compiler/quote/tree_of.h"
#include "vm/error.h"
#include "vm/json.h"
#include "vm/read_value.h"
#include "vm/text_file.h"

namespace toco::quoting {
namespace {

using values::Entry;
using values::Floats;
using values::Reply;
using values::View;
using values::Writer;

constexpr std::string_view result_port = "_result";

std::string argument_port(std::size_t index) { return fmt::format("_argument_{}", index); }

Tree tree_in(const View& code) {
  if (code.kind() == values::Kind::Text) return parse_tree(decode_text(code.as_text()));
  std::optional<Tree> tree = values::read_tree(code);
  if (!tree) throw Error("this value is not a graph, nor the text of one");
  return std::move(*tree);
}

/// A module's own text stays as it is, so that errors name its lines.
Code module_of(const View& code) {
  if (code.kind() == values::Kind::Text) {
    std::string text = decode_text(code.as_text());
    if (is_module_text(text)) return {std::move(text)};
  }
  Tree tree = tree_in(code);
  const bool has_lines = tree.kind == "module" || tree.kind == "fn";
  return {.source = source_of(as_module(std::move(tree))), .has_lines = has_lines};
}

const Tree& find_function(const Tree& module, std::string_view name) {
  const auto found = std::find_if(module.inputs.rbegin(), module.inputs.rend(), [&](const Tree& item) {
    return item.kind == "fn" && (name.empty() || item.name == name);
  });
  if (found != module.inputs.rend()) return *found;
  throw Error(name.empty() ? "the graph has no function" : "the graph has no function " + quote(name));
}

const Tree* annotation_of(const Tree& parameter) {
  const bool typed = !parameter.inputs.empty() && (parameter.inputs[0].kind.starts_with("type-") ||
                                                   parameter.inputs[0].kind.ends_with("-type"));
  return typed ? parameter.inputs.data() : nullptr;
}

/// Each argument that the function takes comes through an input, which has its parameter's type if that has
/// one.
Code call_of(const View& request) {
  Code code = module_of(request["code"]);
  code.call = request["enums"].as_text();
  const Tree module = as_module(tree_in(request["code"]));
  const Tree& function = find_function(module, request["function"].as_text());
  const std::vector<Entry> types = request["types"].entries();
  std::vector<std::string> arguments;
  for (const Tree& parameter : function.inputs) {
    if (parameter.kind != "parameter") continue;
    const auto given = std::ranges::find_if(types, [&](const Entry& entry) {
      return entry.key == parameter.name || (entry.key.empty() && &parameter == function.inputs.data());
    });
    if (given == types.end()) continue;
    const Tree* annotation = annotation_of(parameter);
    const std::string port = argument_port(given - types.begin());
    code.call +=
        fmt::format("in {}: {}\n", port,
                    annotation != nullptr ? source_of(*annotation) : std::string(given->item.as_text()));
    arguments.push_back(fmt::format("{}: {}", parameter.name, port));
  }
  code.call += fmt::format("\nout {} = {}({})\n", result_port, function.name, fmt::join(arguments, ", "));
  return code;
}

/// The parts of a request that its machine code depends on.
std::string key_of(const View& request, std::initializer_list<std::string_view> parts) {
  Writer key;
  key.open_list();
  for (const std::string_view part : parts) key.value(request[part]);
  return key.close().finish();
}

template <class Port>
const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  return found != ports.end() ? &*found : nullptr;
}

std::size_t memory_of(const View& request) { return request["memory"].as_natural().value_or(0); }

/// What comes back is held twice for a while, and leaves the host room for more.
Writer reply_writer(const View& request) {
  return Writer(std::min(values::max_bytes, memory_of(request) / 4));
}

Floats floats_of(const View& request) {
  return request["widen"].as_bool() ? Floats::Widened : Floats::AsPrinted;
}

void require(const std::string& error) {
  if (!error.empty()) throw Error(error);
}

float dt_of(const View& request) {
  return std::visit([](auto number) { return static_cast<float>(number); }, request["dt"].as_number());
}

Reply run(const View& request, Frame& frame) {
  const auto compiled = compile_sealed(key_of(request, {"verb", "code", "function", "types", "enums"}),
                                       [&] { return call_of(request); });
  if (!compiled->error.empty()) return Reply::failure(compiled->error);
  const ProgramInfo& info = compiled->program->info();
  Guest guest(*compiled->program, memory_of(request));
  std::size_t index = 0;
  for (const Entry& argument : request["given"].entries()) {
    if (const InputSlot* input = find_port(info.inputs, argument_port(index++)))
      require(guest.give(*input, argument.item, argument.key));
  }
  const OutputSlot& result = *find_port(info.outputs, result_port);
  guest.want(result);
  guest.step(frame, 0, dt_of(request));
  if (!guest.has(result)) return {};
  Writer out = reply_writer(request);
  guest.write(out, result, floats_of(request));
  return {out.finish()};
}

/// Those of the standard modules have a point in their names, and are neither fed nor read.
bool is_own(const Slot& port) { return port.name.find('.') == std::string::npos; }

void give_inputs(Guest& guest, const Compiled& compiled, const View& given) {
  for (const InputSlot& input : compiled.program->info().inputs) {
    const std::optional<View> value = is_own(input) ? given.find(input.name) : std::nullopt;
    if (!value && compiled.needed_inputs.contains(input.name)) {
      std::vector<std::string_view> known;
      for (const Entry& entry : given.entries()) known.push_back(entry.key);
      throw Error(fmt::format("it is given no input `{}`; {}", input.name,
                              suggest_name(input.name, known, "inputs")));
    }
    if (!value) continue;
    if (!input.event) {
      require(guest.give(input, *value, input.name));
    } else if (value->kind() != values::Kind::Cell || value->has_keys()) {
      throw Error(
          fmt::format("`{}` is an event, but is not given as an array of at most one item", input.name));
    } else if (const std::optional<Entry> first = View::Cursor(*value).next()) {
      require(guest.give(input, first->item, input.name));
    }
  }
}

/// A state that is new, or whose value no longer fits, starts at its initial value.
void give_states(Guest& guest, const ProgramInfo& info, const View& states) {
  std::unordered_map<std::string_view, View> known;
  for (const Entry& entry : states.entries()) known.emplace(entry.key, entry.item);
  for (const StateSlot& state : info.states) {
    if (const auto found = known.find(state.name); found != known.end())
      std::ignore = guest.give(state, found->second, state.name);
  }
}

void write_outputs(Writer& out, const Guest& guest, const ProgramInfo& info, const View& request) {
  const View defaults = request["defaults"];
  out.open_object();
  for (const OutputSlot& output : info.outputs) {
    if (guest.has(output)) guest.write(out.key(output.name), output, floats_of(request));
  }
  for (const Entry& entry : defaults.entries()) {
    const OutputSlot* output = find_port(info.outputs, entry.key);
    if (output == nullptr || !guest.has(*output)) out.key(entry.key).value(entry.item);
  }
  out.close();
}

Reply step(const View& request, Frame& frame) {
  const auto compiled =
      compile_sealed(key_of(request, {"verb", "code"}), [&] { return module_of(request["code"]); });
  if (!compiled->error.empty()) return Reply::failure(compiled->error);
  const ProgramInfo& info = compiled->program->info();
  Guest guest(*compiled->program, memory_of(request));
  give_inputs(guest, *compiled, request["given"]);
  const View before = request["states"];
  give_states(guest, info, before["states"]);
  const View defaults = request["defaults"];
  for (const OutputSlot& output : info.outputs) {
    if (is_own(output) && (!defaults.has_keys() || defaults.find(output.name))) guest.want(output);
  }
  const auto tick = static_cast<std::uint32_t>(before["tick"].as_natural().value_or(0));
  guest.step(frame, static_cast<std::int32_t>(tick), dt_of(request));

  Writer out = reply_writer(request);
  write_outputs(out.open_object().key("outputs"), guest, info, request);
  out.key("states").open_object().key("states").open_object();
  for (const StateSlot& state : info.states) guest.write(out.key(state.name), state, Floats::Widened);
  return {out.close().key("tick").natural(tick + 1).close().close().finish()};
}

}  // namespace

Reply answer(const View& request, Frame& frame) try {
  const std::string_view verb = request["verb"].as_text();
  const View code = request["code"];
  if (code.bytes().size() > max_code_bytes)
    return Reply::failure(fmt::format("the code is past the limit of {} MiB", max_code_bytes >> 20));
  if (obey_cancel(frame)) return Reply::failure("it was stopped");
  if (verb == "run") return run(request, frame);
  if (verb == "step") return step(request, frame);
  if (verb == "parse") return {values::write_tree(tree_in(code))};
  if (verb == "print") return {Writer().text(source_of(tree_in(code))).finish()};
  if (verb == "check") return Reply::failure(check_sealed(module_of(code)));
  return Reply::failure(fmt::format("this release of Toco cannot {} a graph", quote(verb)));
} catch (const Error& error) {
  return Reply::failure(error.what());
}

}  // namespace toco::quoting
