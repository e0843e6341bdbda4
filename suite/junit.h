#pragma once

#include <string>
#include <vector>

#include "suite/runner.h"

namespace toco::suite {

/// The results as JUnit XML, with a `testsuite` for each program. What XML cannot hold becomes U+FFFD.
std::string junit_report(const std::vector<Result>& results);

}  // namespace toco::suite
