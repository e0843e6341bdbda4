#include "vm/redraw.h"

#include <array>
#include <utility>

#include "vm/machine.h"

namespace toco {

/// Keeps a machine's slots by holding their arrays, which the code then copies before any update.
class BorrowedSlots {
 public:
  BorrowedSlots(Machine& machine, const OutputSlot& screen)
      : machine_(machine),
        screen_(screen),
        filled_(machine.filled_),
        given_(machine.given_),
        unwanted_(machine.unwanted_),
        tick_(machine.tick()),
        started_(machine.started_) {
    for_each_slot([&](const Slot& slot, Word* flag) {
      words_.insert(words_.end(), flag, flag + 1 + slot.type->leaves.size());
      retain(slot.type->leaves, flag + 1);
    });
  }
  BorrowedSlots(const BorrowedSlots&) = delete;
  BorrowedSlots& operator=(const BorrowedSlots&) = delete;

  ~BorrowedSlots() {
    const Word* kept = words_.data();
    for_each_slot([&](const Slot& slot, Word* flag) {
      release(slot.type->leaves, flag + 1);
      std::copy_n(kept, 1 + slot.type->leaves.size(), flag);
      kept += 1 + slot.type->leaves.size();
    });
    if (!machine_.whole_) machine_.clear(screen_);
    if (flag_ != nullptr) *flag_ = 0;
    machine_.filled_ = filled_;
    if (std::ranges::find(filled_, &screen_) == filled_.end()) machine_.filled_.push_back(&screen_);
    machine_.given_ = given_;
    machine_.unwanted_ = std::move(unwanted_);
    machine_.wishes_changed_ = true;
    machine_.frame_.tick = tick_;
    machine_.started_ = started_;
    machine_.whole_ = true;
  }

  void draw(const InputSlot& port, float fraction) {
    for (const OutputSlot& output : machine_.info().outputs) machine_.want(output, &output == &screen_);
    machine_.set_input(port, std::array{Word{1}, to_word(fraction)});
    flag_ = &machine_.memory_[redraw_flag(port)];
    *flag_ = 1;
    machine_.step();
  }

 private:
  /// All but `screen`.
  template <class Visit>
  void for_each_slot(Visit visit) {
    const ProgramInfo& info = machine_.info();
    for (const Slot& slot : info.states) visit(slot, &machine_.memory_[slot.offset]);
    for (const Slot& slot : info.inputs) visit(slot, &machine_.memory_[slot.offset]);
    for (const Slot& slot : info.outputs) {
      if (&slot != &screen_) visit(slot, &machine_.memory_[slot.offset]);
    }
  }

  Machine& machine_;
  const OutputSlot& screen_;
  std::vector<Word> words_;
  std::vector<const OutputSlot*> filled_;
  std::vector<const InputSlot*> given_;
  std::set<std::string, std::less<>> unwanted_;
  std::int32_t tick_;
  bool started_;
  Word* flag_ = nullptr;
};

void redraw(Machine& machine, const OutputSlot& screen, float fraction) {
  BorrowedSlots(machine, screen).draw(*redraw_port(machine.info()), fraction);
}

}  // namespace toco
