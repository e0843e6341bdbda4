#include "runtime/files/bindings.h"

#include <fmt/core.h>

#include <utility>

namespace toco::files {
namespace {

constexpr float seconds_between_checks = 0.25F;

}  // namespace

void Bindings::name(Machine& machine, const Request& request, std::string_view json) {
  Binding& binding = bindings_[request.into];
  if (binding.request != request) {
    if (binding.named) {
      return results_->warn(
          request.path, fmt::format("'{}' is passed over, since the input `{}` follows '{}'", request.path,
                                    request.into, binding.request.path));
    }
    binding = {.request = request};
    ask(binding);
  }
  binding.named = true;
  if (json.empty() || request.action != Action::Keep || binding.file.bytes == json) return;
  try {
    // What the input cannot take back must not replace a good save.
    const std::vector<Word> leaves = value_for(machine, request, json);
    release(input_for(machine, request).type->leaves, leaves.data());
  } catch (const Failure& failure) {
    return results_->add(request, failure.status, failure.what(), "write");
  }
  if (binding.known) {
    store(binding, json);
  } else {
    binding.early = json;
  }
}

void Bindings::end_tick(float dt) {
  std::erase_if(bindings_, [](const auto& entry) {
    return !entry.second.named && entry.second.request.action == Action::Watch;
  });
  for (auto& [input, binding] : bindings_) {
    if (std::exchange(binding.passed_over, false) && !binding.named) {
      results_->warn(
          binding.request.path,
          fmt::format("a value for `{}` was not saved, since it came before '{}' had been read; give "
                      "`keep` on every tick, and put the `when` on its value",
                      input, binding.request.path));
    }
    binding.named = false;
    binding.unchecked_for += dt;
    if (polls_ && binding.request.action == Action::Watch && binding.job == 0 &&
        binding.unchecked_for >= seconds_between_checks)
      ask(binding);
  }
}

void Bindings::ask(Binding& binding) {
  Job job = job_for(binding.request, "");
  job.stamp = binding.file.stamp;
  binding.job = give_(std::move(job));
  binding.unchecked_for = 0;
}

void Bindings::store(Binding& binding, std::string_view json) {
  if (binding.care == Care::Copy) {
    give_({.kind = Job::Kind::WriteBytes,
           .path = binding.request.path + ".damaged",
           .content = *binding.file.bytes});
    binding.care = Care::None;
  }
  if (binding.care == Care::None) give_(job_for(binding.request, json));
  binding.file = {.bytes = std::string(json)};
  binding.due = true;
}

void Bindings::accept(Outcome& outcome) {
  for (auto& [input, binding] : bindings_) {
    if (binding.job != outcome.id) continue;
    binding.job = 0;
    if (std::exchange(binding.known, true) && !outcome.bytes && outcome.cause == binding.file.cause) return;
    binding.file = std::move(outcome);
    binding.due = true;
    binding.told_on.reset();
    const bool missing = binding.file.status == Status::Missing;
    if (!binding.file.bytes && !missing) binding.care = Care::LeaveAlone;
    if (const std::string early = std::exchange(binding.early, {}); !early.empty()) {
      if (missing) store(binding, early);
      binding.passed_over = !missing;
    }
    return;
  }
}

void Bindings::refresh(std::int32_t tick) {
  for (auto& [input, binding] : bindings_) {
    binding.due = binding.known;
    if (binding.told_on >= tick) binding.told_on.reset();
  }
}

void Bindings::feed(Machine& machine) {
  for (auto& [input, binding] : bindings_) {
    if (std::exchange(binding.due, false)) give_input(machine, binding);
  }
}

void Bindings::give_input(Machine& machine, Binding& binding) {
  const Request& request = binding.request;
  const bool is_news = !binding.told_on;
  if (is_news) binding.told_on = machine.tick();
  // An edit may have removed the input along with its request.
  if (!is_news && machine.find_input(request.into) == nullptr) return;
  try {
    const InputSlot& input = input_for(machine, request);
    if (binding.file.bytes) machine.set_input(input, value_for(machine, request, *binding.file.bytes));
    if (binding.care == Care::Copy) binding.care = Care::None;
    if (is_news) results_->add(request, binding.file.status, binding.file.cause);
  } catch (const Failure& failure) {
    if (binding.file.bytes && binding.care == Care::None) binding.care = Care::Copy;
    results_->add(request, failure.status, failure.what());
  }
}

}  // namespace toco::files
