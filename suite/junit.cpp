#include "suite/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "compiler/graph/report.h"

namespace toco::suite {
namespace {

/// Text that is safe both in an attribute and between tags.
std::string escape(std::string_view text) {
  static const std::map<std::string_view, std::string_view> replacements = {
      {"&", "&amp;"}, {"<", "&lt;"},        {">", "&gt;"},       {"\"", "&quot;"},
      {"\t", "&#9;"}, {"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}};
  std::string escaped;
  while (true) {
    const std::size_t end = text.find('\n');
    const std::string line = harmless(text.substr(0, end));
    for (std::string_view rest = line; !rest.empty();) {
      const auto found = std::ranges::find_if(
          replacements, [&](const auto& entry) { return rest.starts_with(entry.first); });
      escaped += found != replacements.end() ? found->second : rest.substr(0, 1);
      rest.remove_prefix(found != replacements.end() ? found->first.size() : 1);
    }
    if (end == std::string_view::npos) return escaped;
    escaped += "&#10;";
    text.remove_prefix(end + 1);
  }
}

std::string totals(std::span<const Result> results) {
  double seconds = 0;
  for (const Result& result : results) seconds += result.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", results.size(),
                     std::ranges::count(results, Verdict::Failed, &Result::verdict), seconds);
}

std::string test_case(const Result& result) {
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                                        escape(result.program), escape(result.name), result.seconds);
  if (result.verdict != Verdict::Failed) return start + "/>\n";
  return fmt::format("{}>\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n", start,
                     escape(result.message.substr(0, result.message.find('\n'))), escape(result.message));
}

}  // namespace

std::string junit_report(const std::vector<Result>& results) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(results));
  for (auto first = results.begin(); first != results.end();) {
    const auto last = std::find_if(first, results.end(),
                                   [&](const Result& other) { return other.program != first->program; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape(first->program), totals({first, last}));
    for (; first != last; ++first) xml += test_case(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace toco::suite
