#include "runtime/input/json_ports.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <utility>

#include "vm/format.h"
#include "vm/read_value.h"

namespace toco {
namespace {

void drop_unknown_fields(Json& json, const Type& type) {
  if (type.kind == TypeKind::Array) {
    for (Json& item : json.items) drop_unknown_fields(item, *type.item);
  } else if (type.kind == TypeKind::Record && json.kind == Json::Kind::Object) {
    std::erase_if(json.items, [&](const Json& item) { return type.find(item.key) == nullptr; });
    for (Json& item : json.items) drop_unknown_fields(item, *type.find(item.key)->type);
  }
}

}  // namespace

bool set_from_json(Machine& machine, const InputSlot& port, std::string_view json) {
  Json value = parse_json(json);
  drop_unknown_fields(value, *port.type);
  try {
    machine.set_input(port, read_value(value, *port.type, machine.heap(), port.name));
    return true;
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    fmt::print(stderr, "warning: the input `{}` is {}, unlike that of std.{}, so no device feeds it\n",
               port.name, to_string(*port.type), port.name.substr(0, port.name.find('.')));
    return false;
  }
}

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

Json json_of(const Machine& machine, const Slot& slot) {
  const Word* leaves = machine.read(slot);
  if (leaves == nullptr) return {};
  std::string json;
  append_json(json, *slot.type, leaves);
  return parse_json(json);
}

const Json& member(const Json& object, std::string_view name) {
  static const Json none;
  const auto found = std::ranges::find(object.items, name, &Json::key);
  return found != object.items.end() ? *found : none;
}

double number_of(const Json& json) {
  double number = 0;
  if (json.kind == Json::Kind::Number)
    std::from_chars(json.text.data(), json.text.data() + json.text.size(), number);
  return number;
}

std::vector<Json> requests_of(const Machine& machine, const OutputSlot& port) {
  Json sent = json_of(machine, port);
  if (sent.kind == Json::Kind::Null) return {};
  std::vector<Json> requests = sent.kind == Json::Kind::List ? std::move(sent.items) : std::vector{sent};
  for (Json& request : requests) {
    Json payload = request.items.empty() ? Json{.key = request.text} : std::move(request.items.front());
    request = std::move(payload);
  }
  return requests;
}

}  // namespace toco
