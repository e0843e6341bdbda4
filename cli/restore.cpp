#include "cli/compiling.h"
#include "cli/version_commands.h"
#include "cli/versioning.h"

namespace toco::cli {

Command restore_command() {
  struct Wishes {
    std::filesystem::path file;
    std::string version;
    std::string definition;
  };
  const auto wishes = std::make_shared<Wishes>();
  return {
      "restore",
      "Bring back a version, or one definition from it",
      {program_operand(wishes->file),
       required(text_option("VERSION", "", wishes->version, "A name, an id, or a branch")),
       text_option("DEFINITION", "", wishes->definition, "Only this: jump, jump.height or enemies.spawn")},
      {{"toco restore game.toco \"First boss\"", "Go back; what you have now is kept as a version"},
       {"toco restore game.toco main~2 jump", "Take the function jump from two versions ago"}},
      [wishes] {
        const auto definition = wishes->definition.empty() ? std::nullopt : std::optional(wishes->definition);
        return print_report(open_repository(wishes->file, true).restore(wishes->version, definition),
                            wishes->file);
      }};
}

}  // namespace toco::cli
