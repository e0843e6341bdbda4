#include "compiler/quote/guest.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "vm/error.h"
#include "vm/starting.h"
#include "vm/workers.h"

namespace toco::quoting {
namespace {

/// Code that is run may run code, so this is what ends a recursion.
constexpr int max_nesting = 4;
thread_local int nesting = 0;

/// While it lives, the host's frame holds another's fields. `cancel` stays, since other threads write to it.
class Loan {
 public:
  Loan(Frame& host, const Frame& guest) : host_(host), other_(guest) {
    exchange();
    ++nesting;
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    --nesting;
    exchange();
  }

 private:
  void exchange() {
    std::swap(host_.memory, other_.memory);
    std::swap(host_.layouts, other_.layouts);
    std::swap(host_.heap, other_.heap);
    std::swap(host_.workers, other_.workers);
    std::swap(host_.info, other_.info);
    std::swap(host_.tick, other_.tick);
    std::swap(host_.dt, other_.dt);
    std::swap(host_.site, other_.site);
    std::swap(host_.gpu, other_.gpu);
    std::swap(host_.gpu_forced, other_.gpu_forced);
  }

  Frame& host_;
  Frame other_;
};

/// The heap's own message has figures that may differ from one processor to another.
std::string describe_limit(const ProgramInfo& info, std::int32_t site) {
  const auto number = static_cast<std::size_t>(site);
  const std::string_view place = number < info.sites.size() ? std::string_view(info.sites[number]) : "";
  const std::size_t split = place.rfind(": ");
  const std::string who =
      split != std::string_view::npos ? fmt::format("`{}`", place.substr(split + 2)) : "it";
  return fmt::format("{} passes the limit on memory or on size", who);
}

}  // namespace

Guest::Guest(Program& program, std::size_t memory_limit)
    : program_(program), heap_(memory_limit), memory_(program.info().memory_words) {
  for (const std::vector<Scalar>& columns : program.info().layouts) layouts_.push_back(heap_.layout(columns));
}

std::string Guest::give(const Slot& slot, const values::View& value, std::string_view name) {
  std::string misfit = values::read_typed(value, *slot.type, heap_, memory_.data() + slot.offset + 1, name);
  memory_[slot.offset] = misfit.empty() ? 1 : 0;
  return misfit;
}

void Guest::start(Frame& frame) {
  start_slots(program_.info(), memory_, [&] { program_.start(frame); });
}

void Guest::step(Frame& host, std::int32_t tick, float dt) {
  if (nesting >= max_nesting)
    throw Error(fmt::format("code runs other code past the limit of {} levels", max_nesting));
  std::optional<Workers> alone;
  Workers* workers = host.workers != nullptr ? host.workers : &alone.emplace(1);
  const Loan loan(host, {memory_.data(), layouts_.data(), &heap_, workers, &program_.info(), tick, dt});
  try {
    start(host);
    program_.step(host);
  } catch (const LimitError&) {
    throw Error(describe_limit(program_.info(), host.site));
  }
  if (obey_cancel(host)) throw Cancelled("it was stopped");
}

void Guest::write(values::Writer& out, const Slot& slot, values::Floats floats) const {
  values::write_typed(out, *slot.type, memory_.data() + slot.offset + 1, floats);
}

}  // namespace toco::quoting
