#include "runtime/rollback/turns.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vm/store/encoding.h"

namespace toco::rollback {

TurnForm::TurnForm(std::vector<Channel> channels, Origin origin)
    : channels_(std::move(channels)),
      origin_(origin),
      nobody_(std::make_shared<Turn>(Turn{.values = std::vector<std::string>(channels_.size())})) {}

SharedTurn TurnForm::held(const SharedTurn& turn) const {
  std::shared_ptr<Turn> copy;
  for (std::size_t k = 0; k < channels_.size(); ++k) {
    if (!channels_[k].event || turn->values[k].empty()) continue;
    if (copy == nullptr) copy = std::make_shared<Turn>(*turn);
    copy->values[k].clear();
  }
  return copy != nullptr ? copy : turn;
}

bool TurnForm::matters(const Turn& turn, const Turn& before) const {
  for (std::size_t k = 0; k < channels_.size(); ++k) {
    if (channels_[k].smooth) continue;
    if (channels_[k].event ? !turn.values[k].empty() : turn.values[k] != before.values[k]) return true;
  }
  return turn.present != before.present;
}

// The bytes are `present`, and then each value that has changed, after its channel and length.
std::string TurnForm::write(const SharedTurn& turn, const SharedTurn& before) const {
  const SharedTurn base = held(before);
  if (turn == base || *turn == *base) return "";
  std::string bytes(1, static_cast<char>(turn->present));
  for (std::size_t k = 0; k < channels_.size(); ++k) {
    if (turn->values[k] == base->values[k]) continue;
    store::append_count(bytes, k);
    store::append_count(bytes, turn->values[k].size());
    bytes += turn->values[k];
  }
  return bytes;
}

SharedTurn TurnForm::read(std::string_view bytes, const SharedTurn& before) const {
  if (bytes.empty()) return held(before);
  const auto turn = std::make_shared<Turn>(*held(before));
  store::Cursor in{bytes};
  turn->present = in.take_byte() != 0;
  for (std::uint64_t least = 0; !in.rest.empty();) {
    const std::uint64_t k = in.take_count();
    if (k < least || k >= channels_.size()) throw store::Damaged("it names an input that it cannot give");
    least = k + 1;
    const std::string_view value = in.take(in.take_count());
    if (const std::string fault = value.empty() ? "" : fault_of(value, *channels_[k].type, origin_);
        !fault.empty())
      throw store::Damaged(fmt::format("its `{}` is faulty, since {}", channels_[k].name, fault));
    turn->values[k] = value;
  }
  return turn;
}

bool same_inputs(const TickInputs& a, const TickInputs& b) {
  const auto same = [](const SharedTurn& x, const SharedTurn& y) { return x == y || *x == *y; };
  return a.local == b.local && std::ranges::equal(a.turns, b.turns, same);
}

}  // namespace toco::rollback
