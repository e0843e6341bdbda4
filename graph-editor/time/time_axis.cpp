#include "graph-editor/time/time_axis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace toco::editor::time {
namespace {

constexpr double least_whole = 300;
constexpr double leap = 1.3;
constexpr double least_length = 16;

}  // namespace

void TimeAxis::cover(Span all) {
  start_ = all.first;
  whole_ = least_whole;
  while (start_ + whole_ < all.end) whole_ = std::ceil(whole_ * leap);
  keep_inside();
}

void TimeAxis::keep_inside() {
  zoomed_ = zoomed_ && length_ < whole_;
  if (!zoomed_) length_ = whole_;
  first_ = std::clamp(first_, start_, start_ + whole_ - length_);
}

void TimeAxis::follow(std::int32_t tick) {
  if (tick < first_) pan(tick - first_ - length_ * 0.8);
  if (tick + 1 > first_ + length_) pan(tick - first_ - length_ * 0.2);
}

void TimeAxis::zoom(double factor, double around) {
  const double length = std::max(length_ / factor, least_length);
  first_ = around - (around - first_) * length / length_;
  length_ = length;
  zoomed_ = true;
  keep_inside();
}

void TimeAxis::pan(double ticks) {
  first_ += ticks;
  keep_inside();
}

void TimeAxis::fit() {
  zoomed_ = false;
  keep_inside();
}

Span TimeAxis::ticks() const {
  return {static_cast<std::int32_t>(std::floor(first_)),
          static_cast<std::int32_t>(std::ceil(first_ + length_))};
}

std::int32_t ruler_step(double least, float dt) {
  const auto second = static_cast<std::int32_t>(std::max(1L, std::lround(1 / dt)));
  for (const std::int32_t ticks : {1, 2, 5, 10, 30}) {
    if (ticks >= least && ticks < second) return ticks;
  }
  for (const std::int32_t seconds : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800}) {
    if (seconds * second >= least) return seconds * second;
  }
  const std::int32_t hour = 3600 * second;
  return hour * static_cast<std::int32_t>(std::ceil(least / hour));
}

std::string clock_time(std::int32_t tick, float dt, int decimals) {
  const std::int64_t unit = std::llround(std::pow(10, decimals));
  const std::int64_t parts =
      std::llround(std::max(tick, 0) * static_cast<double>(dt) * static_cast<double>(unit));
  const std::string whole = fmt::format("{}:{:02}", parts / unit / 60, parts / unit % 60);
  return decimals == 0 ? whole : fmt::format("{}.{:0{}}", whole, parts % unit, decimals);
}

}  // namespace toco::editor::time
