#include "runtime/files/files_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "runtime/files/bindings.h"
#include "vm/std_ports.h"

namespace toco::files {
namespace {

/// Of requests that have no answer yet, and of answered ones that are remembered for a rewind.
constexpr std::size_t most_requests = 1024;

bool only_reads(Job::Kind kind) {
  return kind == Job::Kind::Read || kind == Job::Kind::List || kind == Job::Kind::Gather;
}

/// A request that is answered once.
struct Errand {
  Request request;
  Job::Kind kind = Job::Kind::Read;
  std::int32_t asked_on = 0;
  std::int32_t answered_on = 0;
  std::optional<Outcome> outcome;

  [[nodiscard]] bool reads() const { return only_reads(kind); }
};

std::string_view verb_of(Job::Kind kind) {
  using enum Job::Kind;
  return kind == List ? "list" : only_reads(kind) ? "read" : kind == Remove ? "remove" : "write";
}

class FilesDevice final : public PortDevice {
 public:
  FilesDevice(const FileAccess& access, bool live, Results::Warn warn)
      : clerk_(Sandbox(access), live),
        results_(std::move(warn)),
        bindings_([this](Job job) { return give(std::move(job)); }, results_, live) {}

  void feed(Machine& machine, bool jumped) override {
    if (program_ != machine.program()) {
      program_ = machine.program();
      port_ = find_std_port(machine.info(), "files");
      bindings_.refresh(machine.tick());
    }
    if (port_ != nullptr) machine.want(*port_, true);
    if (last_id_ == 0) return;
    if (jumped) jump_to(machine.tick());
    collect([&](const Request& request, const Outcome& failed, std::string_view verb) {
      results_.add(request, failed.status, failed.cause, verb);
    });
    bindings_.feed(machine);
    answer(machine);
    results_.deliver(machine);
  }

  void take(Machine& machine) override {
    const Items items = port_ != nullptr ? Items(*port_->type, machine.read(*port_)) : Items();
    for (std::size_t i = 0; i < items.size(); ++i) {
      Request request = read_request(items[i]);
      const std::string_view json = items[i]["json"].text();
      if (request.action == Action::Unknown) {
        results_.warn(
            "", "`files` has a request that this release does not know; its std.files needs a newer Toco");
      } else if (request.action == Action::Watch || request.action == Action::Keep) {
        bindings_.name(machine, request, json);
      } else {
        start(std::move(request), json, machine.tick() - 1);
      }
    }
    bindings_.end_tick(machine.dt());
  }

  /// No tick is left to hear of a write that fails now, so the user must.
  void finish() override {
    std::string lost;
    const auto note = [&](const Request& request, const Outcome& failed, std::string_view verb) {
      if (lost.empty()) lost = failure_message(verb, request.path, failed.cause);
    };
    // What the first round reads may lead to a write.
    for (int round = 0; round < 2; ++round) {
      clerk_.wait();
      collect(note);
    }
    for (const auto& [id, errand] : errands_) {
      if (errand.kind == Job::Kind::Write && errand.outcome && errand.outcome->status != Status::Ok)
        note(errand.request, *errand.outcome, "write");
    }
    if (!lost.empty()) throw Error(lost);
  }

 private:
  std::uint64_t give(Job job) {
    const std::uint64_t id = job.id = ++last_id_;
    if (!only_reads(job.kind)) {
      last_change_ = id;
      changes_.emplace(id, job.path);
    }
    clerk_.give(std::move(job));
    return id;
  }

  void start(Request request, std::string_view json, std::int32_t tick) {
    Job job = job_for(request, json);
    Errand errand{.request = std::move(request), .kind = job.kind, .asked_on = tick};
    // So a program may ask on every tick until its answer comes.
    const auto is_same = [&](const auto& entry) { return entry.second.request == errand.request; };
    if (errand.reads() && std::any_of(errands_.upper_bound(last_change_), errands_.end(), is_same)) return;
    if (errands_.size() >= most_requests) {
      return results_.add(errand.request, Status::Failed,
                          fmt::format("{} other requests are waiting, which is the limit", most_requests),
                          verb_of(job.kind));
    }
    errands_.emplace(give(std::move(job)), std::move(errand));
  }

  /// `failed` hears of the writes that no errand waits for: those of `keep`, and those of a future that was
  /// undone.
  template <class Failed>
  void collect(const Failed& failed) {
    for (Outcome& outcome : clerk_.collect()) {
      const auto change = changes_.extract(outcome.id);
      if (const auto errand = errands_.find(outcome.id); errand != errands_.end()) {
        errand->second.outcome = std::move(outcome);
      } else if (change.empty()) {
        bindings_.accept(outcome);
      } else if (outcome.status != Status::Ok) {
        failed(Request{.action = Action::Save, .path = change.mapped()}, outcome, "write");
      }
    }
  }

  /// In their order. An input takes one value a tick.
  void answer(Machine& machine) {
    std::set<std::string> given;
    for (auto first = errands_.begin(); first != errands_.end() && first->second.outcome;
         first = errands_.erase(first)) {
      Errand& errand = first->second;
      Outcome& outcome = *errand.outcome;
      if (errand.reads() && !given.insert(errand.request.into).second) break;
      try {
        if (errand.reads()) {
          const InputSlot& input = input_for(machine, errand.request);
          if (outcome.bytes) machine.set_input(input, value_for(machine, errand.request, *outcome.bytes));
        }
        results_.add(errand.request, outcome.status, outcome.cause, verb_of(errand.kind));
      } catch (const Failure& failure) {
        results_.add(errand.request, failure.status, failure.what());
      }
      outcome.bytes.reset();
      errand.answered_on = machine.tick();
      if (answered_.size() == most_requests) answered_.pop_front();
      answered_.push_back(std::move(errand));
    }
  }

  /// A program that is taken back to between a request and its answer is still waiting, and gets another.
  /// Reads are made again, and writes are not.
  void jump_to(std::int32_t tick) {
    bindings_.refresh(tick);
    std::erase_if(errands_, [&](const auto& entry) { return entry.second.asked_on >= tick; });
    for (Errand& errand : std::exchange(answered_, {})) {
      if (errand.answered_on < tick) {
        answered_.push_back(std::move(errand));
      } else if (errand.asked_on < tick && errand.reads()) {
        start(errand.request, "", errand.asked_on);
      } else if (errand.asked_on < tick) {
        errands_.emplace(++last_id_, std::move(errand));
      }
    }
  }

  Clerk clerk_;
  Results results_;
  Bindings bindings_;
  std::shared_ptr<Program> program_;
  const OutputSlot* port_ = nullptr;
  std::map<std::uint64_t, Errand> errands_;  ///< By the ids of their jobs.
  std::map<std::uint64_t, std::string>
      changes_;  ///< The paths of the writes and removals that are under way.
  std::deque<Errand> answered_;
  std::uint64_t last_id_ = 0;
  std::uint64_t last_change_ = 0;
};

}  // namespace

std::shared_ptr<PortDevice> make_device(const FileAccess& access, bool live,
                                        std::function<void(const std::string&)> warn) {
  return std::make_shared<FilesDevice>(access, live, std::move(warn));
}

}  // namespace toco::files
