// The pacer on a simulated line, where times are exact.
#include "runtime/network/pacer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <vector>

namespace toco::network {
namespace {

struct Model {
  double rate = 1e9, round_trip = 0.04, queue_seconds = 2;
  /// These are for the way there and back.
  double jitter = 0, loss = 0;
  /// Whether jitter holds up what follows, as radio does.
  bool keeps_order = false;
  /// How long acknowledgements wait for a poll.
  double held = 0;
  int flows = 1;
  double seconds = 20;
  unsigned seed = 1;
};

struct Outcome {
  double rate = 0;        ///< Of the bytes acknowledged, over all flows.
  double least_rate = 0;  ///< Of one flow.
  double queue = 0;       ///< The 95th percentile, in seconds.
  double overflow = 0;    ///< The share of pieces that found the queue full.
};

class Simulation {
 public:
  explicit Simulation(const Model& model) : model_(model), random_(model.seed), flows_(model.flows) {
    for (Flow& flow : flows_) flow.round_trip = model.round_trip;
  }

  Outcome run() {
    for (; now_ < model_.seconds; now_ += 0.001) {
      while (!due_.empty() && due_.begin()->first <= now_) settle(*due_.extract(due_.begin()).mapped());
      for (Flow& flow : flows_) {
        flow.pacer.advance(now_, flow.round_trip);
        for (; !flow.overdue.empty() && flow.pacer.may_resend(); flow.overdue.pop_front())
          resend(*flow.overdue.front());
        while (flow.pacer.may_send() && flow.open.size() < most_open_pieces) {
          flow.pacer.sent(size);
          transmit(flow.open.emplace_back(Piece{&flow, now_}));
        }
      }
      queues_.push_back(std::max(0.0, free_at_ - now_));
    }
    std::ranges::sort(queues_);
    Outcome outcome{0, model_.rate, queues_[queues_.size() * 95 / 100], overflowed_ / transmitted_};
    for (const Flow& flow : flows_) {
      outcome.rate += flow.bytes / model_.seconds;
      outcome.least_rate = std::min(outcome.least_rate, flow.bytes / model_.seconds);
    }
    return outcome;
  }

 private:
  static constexpr double size = piece_bytes;
  struct Flow;
  struct Piece {
    Flow* flow;
    double sent_at, trip = 0, transit = 0;
    bool lost = false, resent = false, arrived = false;
  };
  struct Flow {
    Pacer pacer;
    std::deque<Piece> open;
    std::deque<Piece*> overdue;
    double round_trip = 0, bytes = 0;
  };

  double chance() { return static_cast<double>(random_()) * 0x1p-32; }

  double travel(double start, double& latest) {
    const double end = start + model_.round_trip / 2 + model_.jitter * (chance() - 0.5);
    return latest = model_.keeps_order ? std::max(latest, end) : end;
  }

  void transmit(Piece& piece) {
    const bool full = free_at_ - now_ > model_.queue_seconds;
    transmitted_ += 1;
    if (full) overflowed_ += 1;
    if (!full) free_at_ = std::max(free_at_, now_) + size / model_.rate;
    piece.lost = full || chance() < model_.loss;
    if (piece.lost) {
      due_.emplace(now_ + piece.flow->round_trip + std::max(0.04, 2 * model_.jitter), &piece);
      return;
    }
    const double there = travel(free_at_, latest_there_);
    const double back = travel(there, latest_back_) + model_.held;
    piece.transit = there - now_;
    piece.trip = back - now_;
    due_.emplace(back, &piece);
  }

  void resend(Piece& piece) {
    piece.flow->pacer.lost(piece.sent_at);
    piece.flow->pacer.resent(size);
    piece.sent_at = now_;
    piece.resent = true;
    transmit(piece);
  }

  void settle(Piece& piece) {
    Flow& flow = *piece.flow;
    if (piece.lost) return flow.overdue.push_back(&piece);
    flow.round_trip += (piece.trip - flow.round_trip) / 8;
    flow.pacer.reported(piece.transit);
    flow.pacer.arrived(size, piece.sent_at, now_, piece.resent);
    piece.arrived = true;
    for (; !flow.open.empty() && flow.open.front().arrived; flow.open.pop_front()) flow.bytes += size;
  }

  Model model_;
  std::mt19937 random_;
  std::vector<Flow> flows_;
  std::multimap<double, Piece*> due_;
  std::vector<double> queues_;
  double now_ = 0, free_at_ = 0, latest_there_ = 0, latest_back_ = 0, transmitted_ = 0, overflowed_ = 0;
};

Outcome simulate(const Model& model) { return Simulation(model).run(); }

TEST(Pacing, FillsALineAndKeepsItsQueueShort) {
  for (const double rate : {60e3, 1e6, 5e6}) {
    for (const double round_trip : {0.005, 0.04, 0.15}) {
      SCOPED_TRACE(testing::Message() << rate << " bytes/s, " << round_trip << " s");
      const Outcome outcome = simulate({.rate = rate, .round_trip = round_trip, .seconds = 12});
      EXPECT_GT(outcome.rate, 0.8 * rate);
      EXPECT_LT(outcome.queue, 0.08);
    }
  }
}

TEST(Pacing, TheQueueDoesNotCreepUpInALongTransfer) {
  EXPECT_LT(simulate({.rate = 250e3, .seconds = 300}).queue, 0.045);
}

TEST(Pacing, TheWaitForAPollIsNotTakenForAQueue) {
  EXPECT_GT(simulate({.rate = 2e6, .round_trip = 0.001, .held = 0.033, .seconds = 5}).rate, 1.5e6);
}

TEST(Pacing, FlowsShareALineAndItsQueue) {
  const Outcome outcome = simulate({.rate = 1e6, .flows = 7});
  EXPECT_GT(outcome.rate, 0.9e6);
  EXPECT_GT(outcome.least_rate, 0.03e6);
  EXPECT_LT(outcome.queue, 0.06);
}

TEST(Pacing, BacksOffWhenAQueueIsTooShortToShowAsDelay) {
  const Outcome outcome = simulate({.rate = 1e6, .queue_seconds = 0.005});
  EXPECT_GT(outcome.rate, 0.6e6);
  EXPECT_LT(outcome.overflow, 0.1);
}

TEST(Pacing, RandomLossAndJitterAreNotTakenForAFullLine) {
  for (const bool keeps_order : {false, true}) {
    for (unsigned seed = 1; seed <= 20; ++seed) {
      const Model model{.round_trip = 0.3,
                        .jitter = 0.06,
                        .loss = 0.19,
                        .keeps_order = keeps_order,
                        .seconds = 7,
                        .seed = seed};
      EXPECT_GT(simulate(model).rate * model.seconds, 500e3) << seed << " " << keeps_order;
    }
  }
}

}  // namespace
}  // namespace toco::network
