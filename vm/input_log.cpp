#include "vm/input_log.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "vm/sized_program.h"

namespace toco {
namespace {

constexpr std::size_t page_bytes = std::size_t{16} << 10;
/// What a program counts as beyond what it tells: its ports, its linker, and its share of the stored graph.
constexpr std::size_t program_bytes = std::size_t{1} << 20;
constexpr std::int32_t never = std::numeric_limits<std::int32_t>::max();

void write_bytes(std::string& out, const void* bytes, std::size_t size) {
  out.append(static_cast<const char*>(bytes), size);
}

void read_bytes(const char*& in, void* bytes, std::size_t size) {
  std::memcpy(bytes, in, size);
  in += size;
}

/// An array is its layout, and unless it is null, its extent and columns.
void write_array(std::string& out, const Array* array) {
  const Word layout = to_word(array != nullptr ? array->layout : nullptr);
  write_bytes(out, &layout, sizeof layout);
  if (array == nullptr) return;
  write_bytes(out, array->extent.data(), sizeof(Extent));
  const std::vector<Scalar>& columns = array->layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c] == Scalar::Ref) {
      for (const Array* inner : array->items<Array*>(c)) write_array(out, inner);
    } else {
      write_bytes(out, array->column(c), array->length * size_of(columns[c]));
    }
  }
}

Array* read_array(const char*& in, Heap& heap) {
  Word layout = 0;
  read_bytes(in, &layout, sizeof layout);
  if (layout == 0) return nullptr;
  Extent extent{};
  read_bytes(in, extent.data(), sizeof extent);
  OwnedArray array(heap.allocate(from_word<const Layout*>(layout), extent));
  const std::vector<Scalar>& columns = array->layout->columns;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c] == Scalar::Ref) {
      for (Array*& inner : array->items<Array*>(c)) inner = read_array(in, heap);
    } else {
      read_bytes(in, array->column(c), array->length * size_of(columns[c]));
    }
  }
  return array.release();
}

void write_value(std::string& out, const Type& type, const Word* leaf) {
  for (const Scalar scalar : type.leaves) {
    if (scalar == Scalar::Ref) {
      write_array(out, as_array(*leaf++));
    } else {
      write_bytes(out, leaf++, size_of(scalar));
    }
  }
}

std::vector<Word> read_leaves(const char* in, const Type& type, Heap& heap) {
  std::vector<Word> leaves(type.leaves.size());
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    if (type.leaves[k] == Scalar::Ref) {
      leaves[k] = to_word(read_array(in, heap));
    } else {
      read_bytes(in, &leaves[k], size_of(type.leaves[k]));
    }
  }
  return leaves;
}

void give(Machine& machine, std::size_t port, const char* in) {
  const ProgramInfo& info = machine.info();
  if (port < info.inputs.size()) {
    machine.set_input(info.inputs[port], read_leaves(in, *info.inputs[port].type, machine.heap()));
  } else {
    const StateSlot& state = info.states[port - info.inputs.size()];
    machine.set_state(state, read_leaves(in, *state.type, machine.heap()));
  }
}

}  // namespace

void Events::add_inputs(const Machine& machine) {
  for (const InputSlot* input : machine.given_inputs()) {
    events_.push_back(
        {machine.tick(), static_cast<std::int32_t>(input - machine.info().inputs.data()), values_.size()});
    write_value(values_, *input->type, machine.read(*input));
  }
}

void Events::add_state(const Machine& machine, const StateSlot& state) {
  const ProgramInfo& info = machine.info();
  const auto port = static_cast<std::int32_t>(std::ssize(info.inputs) + (&state - info.states.data()));
  events_.push_back({machine.tick(), port, values_.size()});
  write_value(values_, *state.type, machine.read(state));
  if (const StateEdit edit{machine.tick(), state.name}; std::ranges::find(edits_, edit) == edits_.end())
    edits_.push_back(edit);
}

void Events::add_program(std::int32_t tick, std::shared_ptr<Program> program) {
  events_.push_back({tick, -1 - static_cast<std::int32_t>(programs_.size()), values_.size()});
  programs_.push_back({tick, std::move(program)});
}

void Events::add(const Events& other, std::int32_t end) {
  const auto stop = std::ranges::lower_bound(other.events_, end, {}, &Event::tick);
  for (const Event& event : std::span(other.events_.begin(), stop)) {
    events_.push_back({event.tick, event.port, values_.size() + event.start});
    if (event.port >= 0) continue;
    events_.back().port = -1 - static_cast<std::int32_t>(programs_.size());
    programs_.push_back(other.programs_[-1 - event.port]);
  }
  for (const StateEdit& edit : other.edits_) {
    if (edit.tick < end) edits_.push_back(edit);
  }
  values_.append(other.values_, 0, stop != other.events_.end() ? stop->start : std::string::npos);
}

void Events::clear() {
  events_.clear();
  values_.clear();
  programs_.clear();
  edits_.clear();
}

void Events::shrink() {
  events_.shrink_to_fit();
  values_.shrink_to_fit();
}

void Events::apply(Machine& machine) const {
  for (const Event& event : std::ranges::equal_range(events_, machine.tick(), {}, &Event::tick)) {
    if (event.port < 0) {
      machine.change_program(programs_[-1 - event.port].program);
    } else {
      give(machine, event.port, values_.data() + event.start);
    }
  }
}

void Events::list_program_changes(std::vector<std::int32_t>& ticks) const {
  for (const Change& change : programs_) ticks.push_back(change.tick);
}

std::size_t Events::bytes() const {
  std::size_t sum = events_.capacity() * sizeof(Event) + values_.capacity();
  for (const Change& change : programs_) {
    const auto* sized = dynamic_cast<const SizedProgram*>(change.program.get());
    sum += program_bytes + (sized != nullptr ? sized->bytes() : 0);
  }
  return sum;
}

void InputLog::Page::add(const Events& more, std::int32_t end) {
  events.add(more, end);
  // A program ends its page, so that later events do not keep it alive.
  is_full = events.has_programs() || events.bytes() >= page_bytes;
  if (is_full) events.shrink();
  recount();
}

void InputLog::append(const Events& events) {
  if (events.empty()) return;
  if (pages_.empty() || pages_.back()->is_full) pages_.push_back(std::make_shared<Page>(*total_));
  pages_.back()->add(events, never);
}

InputLog InputLog::fork(std::int32_t end) const {
  InputLog log(*total_);
  for (const std::shared_ptr<Page>& page : pages_) {
    if (page->events.first_tick() < end) log.pages_.push_back(page);
  }
  if (log.pages_.empty()) return log;
  const std::shared_ptr<Page> last = std::exchange(log.pages_.back(), std::make_shared<Page>(*total_));
  log.pages_.back()->add(last->events, end);
  return log;
}

void InputLog::forget_before(std::int32_t first) {
  while (!pages_.empty() && pages_.front()->events.last_tick() < first) pages_.pop_front();
}

void InputLog::recount() {
  for (const std::shared_ptr<Page>& page : pages_) page->recount();
}

void InputLog::apply(Machine& machine) const {
  const auto page = std::ranges::lower_bound(
      pages_, machine.tick(), {}, [](const std::shared_ptr<Page>& p) { return p->events.last_tick(); });
  if (page != pages_.end()) (*page)->events.apply(machine);
}

std::vector<std::int32_t> InputLog::program_changes() const {
  std::vector<std::int32_t> ticks;
  for (const std::shared_ptr<Page>& page : pages_) page->events.list_program_changes(ticks);
  return ticks;
}

std::vector<StateEdit> InputLog::state_edits() const {
  std::vector<StateEdit> edits;
  for (const std::shared_ptr<Page>& page : pages_)
    edits.insert(edits.end(), page->events.state_edits().begin(), page->events.state_edits().end());
  return edits;
}

}  // namespace toco
