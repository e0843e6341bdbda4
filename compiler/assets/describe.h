#pragma once

#include <string>
#include <string_view>

namespace toco::assets {

/// The facts of a checked form as one JSON object on one line, as `toco asset info` prints them.
std::string describe_form(std::string_view form);

}  // namespace toco::assets
