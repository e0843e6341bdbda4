#pragma once

#include <string>
#include <string_view>

#include "compiler/assets/importer/job.h"
#include "compiler/assets/source_format.h"

namespace toco::assets {

/// The form of the job's WAV, Ogg or FLAC file, whose bytes these are.
/// @throws Error if it is damaged or passes a limit.
std::string import_sound(Job& job, std::string_view bytes, Format format);

}  // namespace toco::assets
