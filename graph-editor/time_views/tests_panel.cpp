#include "graph-editor/time_views/tests_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph-editor/ui/landmarks.h"
#include "graph-editor/ui/widgets.h"

namespace toco::editor::time {
namespace {

using suite::Verdict;
using theme::px;

/// Files may come and go outside the editor.
constexpr double listing_period = 2;

/// Those that passed, and those that failed.
std::pair<int, int> count(const TestBench::Status& status) {
  std::pair<int, int> counts;
  for (const auto& [name, outcomes] : status.outcomes) {
    for (const TestBench::Outcome& outcome : outcomes)
      ++(outcome.result.verdict == Verdict::Failed ? counts.second : counts.first);
  }
  return counts;
}

std::string verdict_of(const suite::Result& result) {
  if (result.verdict != Verdict::Failed) return result.verdict == Verdict::Passed ? "passed" : "updated";
  return result.tick ? fmt::format("failed on tick {}", *result.tick) : "failed";
}

/// Paths in the project's folder go without that.
std::string shortened(std::string message, const std::filesystem::path& file) {
  const std::string folder = file.parent_path().string() + '/';
  for (std::size_t at = 0; folder.size() > 1 && (at = message.find(folder, at)) != std::string::npos;)
    message.erase(at, folder.size());
  return message;
}

}  // namespace

void TestsPanel::run_all() {
  helm_->bench().run(helm_->workspace().document().revision(), std::nullopt, false);
}

std::string TestsPanel::badge() const {
  const int failed = count(helm_->bench().status()).second;
  return failed == 0 ? "" : std::to_string(failed);
}

void TestsPanel::list() {
  Workspace& workspace = helm_->workspace();
  const std::pair now(&workspace.revision(), helm_->bench().status().saved);
  if (std::exchange(listed_for_, now) == now && ImGui::GetTime() < listed_at_ + listing_period) return;
  listed_at_ = ImGui::GetTime();
  try {
    tests_ = list_tests(workspace.revision().project, workspace.document().file());
    listing_error_.clear();
  } catch (const Error& error) {
    listing_error_ = error.what();
  }
}

// What fails and is no test, such as a program with errors, comes first.
std::vector<TestsPanel::Line> TestsPanel::lines(const TestBench::Status& status) const {
  std::vector<Line> all;
  for (const auto& [name, outcomes] : status.outcomes) {
    if (outcomes.front().result.verdict == Verdict::Failed &&
        std::ranges::count(tests_, name, &TestName::text) == 0)
      all.push_back({{name}, outcomes.data()});
  }
  std::map<std::string_view, std::size_t> seen;
  for (const TestName& test : tests_) {
    const auto found = status.outcomes.find(test.text);
    const std::size_t index = seen[test.text]++;
    all.push_back({test, found != status.outcomes.end() && index < found->second.size()
                             ? &found->second[index]
                             : nullptr});
  }
  return all;
}

void TestsPanel::open(const Line& line) {
  Workspace& workspace = helm_->workspace();
  const suite::Result result = line.outcome != nullptr ? line.outcome->result : suite::Result();
  if (!line.test.recording.empty()) {
    helm_->bench().open(workspace.document().revision(), line.test, result.tick);
  } else if (line.test.block) {
    workspace.reveal(result.expect && workspace.find(*result.expect) != nullptr ? *result.expect
                                                                                : *line.test.block);
  }
}

void TestsPanel::draw_line(const Line& line, bool running) {
  const TestBench::Outcome* outcome = line.outcome;
  const bool failed = outcome != nullptr && outcome->result.verdict == Verdict::Failed;
  const bool stale = outcome != nullptr && outcome->meaning != helm_->workspace().revision().meaning;
  const std::string verdict = outcome != nullptr
                                  ? verdict_of(outcome->result) + (stale ? ", before an edit" : "")
                              : running ? "…"
                                        : "";
  widgets::Row row = widgets::row("tests/row/" + line.test.text, verdict, chosen_ == line.test);
  if (failed && !chosen_) {
    chosen_ = line.test;
    ImGui::SetScrollHereY();
  }
  const ImU32 color = outcome == nullptr ? theme::dim_text : failed ? theme::error : theme::good;
  row.add_icon(outcome == nullptr ? Icon::Dot
               : failed           ? Icon::Error
                                  : Icon::Check,
               theme::faded(color, stale ? 0.5F : 1));
  row.add_note(verdict, failed && !stale ? theme::error : theme::dim_text);
  row.add_text(line.test.text, theme::text);
  if (!line.test.recording.empty()) row.add_text("recorded", theme::dim_text);
  if (row.clicked) chosen_ = line.test;
  if (row.double_clicked) open(line);
}

void TestsPanel::draw_details(const Line& line) {
  const Document& document = helm_->workspace().document();
  const suite::Result result = line.outcome != nullptr ? line.outcome->result : suite::Result();
  if (line.test.block || !line.test.recording.empty()) {
    const float width = px(72);
    ImGui::BeginGroup();
    if (widgets::button("tests/open", "Open", result.verdict == Verdict::Failed, width)) open(line);
    widgets::tooltip(line.test.block ? "Goes to its canvas"
                                     : "Shows its run in the timeline, where it failed");
    if (widgets::button("tests/run_one", "Run", false, width))
      helm_->bench().run(document.revision(), line.test.text, false);
    if (result.can_update) {
      if (widgets::button("tests/update", "Update", false, width))
        helm_->bench().run(document.revision(), line.test.text, true);
      widgets::tooltip("Replaces its recording and picture with what the program does now");
    }
    ImGui::EndGroup();
    ImGui::SameLine(0, px(12));
  }
  const std::string message = shortened(result.message, document.file());
  ImGui::BeginChild("message");
  widgets::paragraph(message, theme::text, Face::Code);
  if (!message.empty()) landmark("tests/message", message);
  ImGui::EndChild();
}

void TestsPanel::draw() {
  list();
  const TestBench::Status status = helm_->bench().status();
  const std::vector<Line> all = lines(status);
  widgets::paragraph(listing_error_, theme::error);
  if (all.empty())
    return widgets::placeholder(
        "There are no tests yet. Add a test block in the Outline, or save ticks of the timeline as a test "
        "(F10).");
  if (std::ranges::find(all, chosen_, &Line::test) == all.end()) chosen_.reset();
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::BeginChild(
      "list", {std::floor(std::clamp(px(440), room * 0.4F, std::max(room, 0.0F) * (chosen_ ? 0.5F : 1))), 0});
  for (const Line& line : all) {
    ImGui::PushID(static_cast<int>(&line - all.data()));
    draw_line(line, status.running);
    ImGui::PopID();
  }
  ImGui::EndChild();
  const auto chosen = std::ranges::find(all, chosen_, &Line::test);
  if (chosen == all.end()) return;
  ImGui::SameLine(0, px(12));
  ImGui::BeginChild("details");
  draw_details(*chosen);
  ImGui::EndChild();
}

void TestsPanel::draw_tools() {
  const TestBench::Status status = helm_->bench().status();
  if (status.running) {
    if (widgets::icon_button("tests/stop", Icon::Stop, "Stop the tests")) helm_->bench().cancel();
  } else if (widgets::icon_button("tests/run", Icon::Play, "Run all tests (Ctrl+T)")) {
    run_all();
  }
  const auto [passed, failed] = count(status);
  const std::string text = status.running         ? "Running…"
                           : passed + failed == 0 ? ""
                                                  : fmt::format("{} passed, {} failed", passed, failed);
  const ImVec2 at{ImGui::GetItemRectMax().x + px(6),
                  ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y};
  const float end = widgets::draw_line(at, ImGui::GetWindowDrawList()->GetClipRectMax().x, text,
                                       status.running ? theme::dim_text
                                       : failed > 0   ? theme::error
                                                      : theme::good);
  landmark("tests/summary", at, {end, at.y + ImGui::GetFontSize()}, text);
}

}  // namespace toco::editor::time
