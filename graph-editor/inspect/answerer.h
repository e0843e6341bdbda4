#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "graph-editor/inspect/alarm.h"
#include "graph-editor/inspect/exchange.h"

namespace toco::editor::inspect {

/// A copy of the tick on view.
struct TakenTick {
  explicit TakenTick(const std::shared_ptr<const Inspector>& of) : inspector(of), moment(of) {}

  std::shared_ptr<const Inspector> inspector;
  Moment moment;
  bool earlier_program = false;
};

/// Answers the wishes for the tick on view, on a thread that keeps it alive.
///
/// Questions get turns of growing length, so that one that never ends holds up no other for long. While the
/// game moves, the turns stay short, and what they leave open keeps its older answer.
class Answerer : public std::enable_shared_from_this<Answerer> {
 public:
  explicit Answerer(std::shared_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {}

  struct Job {
    std::shared_ptr<TakenTick> tick;  ///< Null drops all answers.
    std::shared_ptr<const Wishes> wishes;
    bool moving = false;
    friend bool operator==(const Job&, const Job&) = default;
  };
  /// It takes the place of the last. Answers that still hold are kept.
  void assign(Job job);
  /// Whether it has finished, and then left the processor to others for longer than it has worked.
  [[nodiscard]] bool is_rested() const;
  void stop();

 private:
  struct Question {
    std::function<void()> ask;
    std::function<void(const std::string&)> fail;
    std::optional<Probe> wire;
  };

  void run();
  void carry_over(const Job& job);
  std::vector<Question> open_questions(const Job& job);
  void ask_inquiry(const Inquiry& inquiry);
  void answer(const Job& job);
  /// False if it needs more time.
  bool attempt(const Question& question, Clock::duration limit);
  void publish();

  std::shared_ptr<Exchange> exchange_;
  Alarm alarm_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Job job_;
  std::atomic<bool> superseded_ = false;
  std::atomic<bool> in_long_turn_ = false;
  bool started_ = false;
  bool stopped_ = false;
  Clock::time_point rested_at_;

  // The rest is for its thread alone.
  std::shared_ptr<TakenTick> tick_;
  Answers answers_;
  std::set<Probe> chosen_;  ///< The functions whose choices are of this tick.
  std::set<Probe> slow_;
  std::uint64_t judged_ = 0;  ///< The inquiry that has its verdict for this tick.
  bool strays_sought_ = false;
  Clock::time_point published_at_;
};

}  // namespace toco::editor::inspect
