#include "graph-editor/inspect/answerer.h"

#include <algorithm>
#include <array>
#include <utility>

namespace toco::editor::inspect {
namespace {

using namespace std::chrono_literals;

constexpr std::array<Clock::duration, 4> turns{20ms, 250ms, 2s, 15s};
/// After so long, what is still open is left: for the next tick, or for good.
constexpr Clock::duration patience_while_moving = 400ms;
constexpr Clock::duration patience_while_paused = 45s;
/// A job that is superseded goes on for this long, so that scrubbing shows something.
constexpr Clock::duration least_work = 50ms;
constexpr Clock::duration publishing_period = 100ms;
constexpr int rest_per_work = 2;

}  // namespace

void Answerer::assign(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    if (job == job_ || (!job.tick && !job_.tick)) return;
    std::swap(job_, job);
    superseded_ = true;
    rested_at_ = Clock::time_point::max();
    if (!std::exchange(started_, true)) std::thread(&Answerer::run, shared_from_this()).detach();
    changed_.notify_one();
  }
  if (in_long_turn_) alarm_.hasten();
}

bool Answerer::is_rested() const {
  const std::scoped_lock lock(mutex_);
  return Clock::now() >= rested_at_;
}

void Answerer::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    superseded_ = true;
    changed_.notify_one();
  }
  alarm_.hasten();
}

void Answerer::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopped_ || superseded_; });
    if (stopped_) return;
    superseded_ = false;
    const Job job = job_;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    carry_over(job);
    if (tick_) answer(job);
    publish();
    const Clock::time_point end = Clock::now();
    lock.lock();
    if (!superseded_) rested_at_ = job.moving ? end + rest_per_work * (end - start) : end;
  }
}

void Answerer::carry_over(const Job& job) {
  const Wishes& wishes = *job.wishes;
  std::erase_if(answers_.values, [&](const auto& entry) { return !wishes.values.contains(entry.first); });
  std::erase_if(answers_.functions,
                [&](const auto& entry) { return !wishes.functions.contains(entry.first); });
  std::erase_if(chosen_, [&](const Probe& probe) { return !wishes.functions.contains(probe); });
  std::erase_if(slow_, [&](const Probe& probe) { return !wishes.values.contains(probe); });
  if (std::exchange(tick_, job.tick) == job.tick) return;
  if (!tick_) answers_ = {};
  for (auto& [probe, answer] : answers_.values) answer = {answer.reading};
  chosen_.clear();
  judged_ = 0;
  strays_sought_ = false;
  if (!tick_) return;
  answers_.tick = tick_->moment.tick();
  answers_.earlier_program = tick_->earlier_program;
}

void Answerer::ask_inquiry(const Inquiry& inquiry) {
  Moment& moment = tick_->moment;
  Verdict verdict{inquiry.number};
  switch (inquiry.kind) {
    case Inquiry::Kind::Absence:
      verdict.status = read(moment, inquiry.probe).status;
      verdict.gates = moment.why_absent(inquiry.probe.node, inquiry.probe.focus, inquiry.probe.out);
      break;
    case Inquiry::Kind::Drawing: verdict.site = moment.drawn_by(inquiry.command, inquiry.pixel); break;
    case Inquiry::Kind::Nan:
      if (const std::optional<FreshNan> nan = moment.fresh_nan()) verdict.site = nan->maker;
      break;
  }
  answers_.verdict = std::move(verdict);
  judged_ = inquiry.number;
}

std::vector<Answerer::Question> Answerer::open_questions(const Job& job) {
  Moment& moment = tick_->moment;
  std::vector<Question> open;
  for (const Probe& function : job.wishes->functions) {
    if (chosen_.contains(function)) continue;
    answers_.functions[function].calls = tick_->inspector->calls_of(function.node, function.focus);
    open.push_back({[this, &moment, &function] {
                      answers_.functions[function].levels = moment.levels(function.node, function.focus);
                      chosen_.insert(function);
                    },
                    [this, &function](const std::string&) { chosen_.insert(function); }});
  }
  const std::optional<Inquiry>& inquiry = job.wishes->inquiry;
  if (inquiry && inquiry->number != judged_ &&
      (inquiry->kind == Inquiry::Kind::Absence || inquiry->tick == moment.tick())) {
    open.push_back({[this, &inquiry] { ask_inquiry(*inquiry); },
                    [this, &inquiry](const std::string& why) {
                      answers_.verdict = {.number = judged_ = inquiry->number, .failure = why};
                    }});
  }
  for (const Probe& wire : job.wishes->values) {
    Answer& answer = answers_.values[wire];
    if (answer.current) continue;
    open.push_back({[&] { answer = {std::make_shared<const Reading>(read(moment, wire)), true}; },
                    [&](const std::string& why) { answer = {nullptr, true, why}; }, wire});
  }
  std::ranges::stable_partition(
      open, [&](const Question& each) { return !each.wire || !slow_.contains(*each.wire); });
  if (job.wishes->profile && !job.moving && !strays_sought_ && !tick_->earlier_program) {
    open.push_back({[this, &moment] {
                      exchange_->add_strays(moment.stray_reads(), moment.tick());
                      strays_sought_ = true;
                    },
                    [this](const std::string&) { strays_sought_ = true; }});
  }
  return open;
}

bool Answerer::attempt(const Question& question, Clock::duration limit) {
  in_long_turn_ = limit > turns.front();
  try {
    return alarm_.bound(tick_->moment, limit, [&] {
      // It may have been superseded just before the alarm was set.
      if (in_long_turn_ && superseded_) throw Cancelled("superseded");
      question.ask();
    });
  } catch (const std::exception& error) {
    question.fail(error.what());
    return true;
  }
}

void Answerer::answer(const Job& job) {
  const Clock::time_point start = published_at_ = Clock::now();
  const Clock::time_point end = start + (job.moving ? patience_while_moving : patience_while_paused);
  std::vector<Question> open = open_questions(job);
  for (const Clock::duration turn : turns) {
    if (open.empty()) return;
    if (turn > turns.front() && !job.moving) publish();
    std::vector<Question> left;
    for (Question& question : open) {
      const Clock::time_point now = Clock::now();
      if (superseded_ && (turn > turns.front() || now > start + least_work)) return;
      if (now > published_at_ + publishing_period && !job.moving) publish();
      const bool answered = now < end && attempt(question, std::min(turn, end - now));
      if (question.wire && turn == turns.front() && now < end) {
        if (answered) slow_.erase(*question.wire);
        if (!answered) slow_.insert(*question.wire);
      }
      if (!answered) left.push_back(std::move(question));
    }
    open = std::move(left);
  }
  if (job.moving || superseded_) return;
  for (const Question& question : open) question.fail("it takes too long to work out");
}

void Answerer::publish() {
  published_at_ = Clock::now();
  exchange_->publish([answers = std::make_shared<const Answers>(answers_)](Findings& findings) {
    findings.answers = answers;
  });
}

}  // namespace toco::editor::inspect
