#include "vm/store/recording_inputs.h"

#include <fmt/core.h>

#include <utility>

#include "vm/convert.h"
#include "vm/store/typed_value.h"

namespace toco {

using Kind = RecordedEvent::Kind;

void InputRecorder::record(const Machine& machine, const std::function<void(RecordedEvent)>& add) {
  for (const InputSlot* port : machine.given_inputs()) {
    if (program_ != machine.program()) {
      program_ = machine.program();
      checked_.clear();
    }
    if (checked_.insert(port).second) {
      const store::Value type = store::type_to_value(*port->type);
      if (std::exchange(types_[port->name], type) != type)
        add({machine.tick(), Kind::Port, port->name, type});
    }
    add({machine.tick(), Kind::Input, port->name, store::to_value(*port->type, machine.read(*port))});
  }
}

InputFeeder::InputFeeder(const Take& take, Warn warn) : take_(&take), warn_(std::move(warn)) {}

void InputFeeder::feed(Machine& machine) {
  for (; next_ < take_->events.size() && take_->events[next_].tick <= machine.tick(); ++next_) {
    const RecordedEvent& event = take_->events[next_];
    if (event.kind == Kind::Port) types_[event.port] = store::type_from_value(event.value, table_);
    if (event.kind == Kind::Input) give(machine, event);
  }
}

void InputFeeder::give(Machine& machine, const RecordedEvent& event) {
  const auto recorded = types_.find(event.port);
  if (recorded == types_.end()) throw store::Damaged("a recorded input has no type");
  const Type& type = *recorded->second;
  const InputSlot* port = machine.find_input(event.port);
  if (port == nullptr) {
    warn(fmt::format("the program has no input `{}`, so its recorded values are left out", event.port));
    return;
  }
  const std::vector<Word> leaves = store::from_value(event.value, type, machine.heap());
  if (same_type(type, *port->type)) {
    machine.set_input(*port, leaves);
    return;
  }
  StateChanges changes;
  machine.set_input(*port,
                    convert(type, leaves.data(), *port->type, {}, machine.heap(), event.port, changes));
  release(type.leaves, leaves.data());
  for (const StateChange& change : changes) warn("in the recorded inputs, " + change.message);
}

void InputFeeder::warn(const std::string& message) {
  if (warn_ && warned_.insert(message).second) warn_(message);
}

}  // namespace toco
