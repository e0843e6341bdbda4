# The licences of what is linked in statically. A part is its name, its licence and its Debian package.
set(game_parts
  "The Inter font|SIL Open Font License 1.1|fonts-inter"
  "Brotli|MIT licence|libbrotli-dev"
  "CLI11|BSD 3-clause licence|libcli11-dev"
  "ENet|MIT licence|libenet-dev"
  "fmt|MIT licence|libfmt-dev"
  "FreeType|FreeType License|libfreetype-dev"
  "GLM|MIT licence|libglm-dev"
  "JSON for Modern C++|MIT licence|nlohmann-json3-dev"
  "libpng|PNG Reference Library License|libpng-dev"
  "libsodium|ISC licence|libsodium-dev"
  "stb|MIT licence|libstb-dev"
  "utf8proc|MIT licence and Unicode data licence|libutf8proc-dev"
  "xxHash|BSD 2-clause licence|libxxhash-dev"
  "zlib|zlib licence|zlib1g-dev"
  "Zstandard|BSD 3-clause licence|libzstd-dev")
set(editor_parts
  "The JetBrains Mono font|SIL Open Font License 1.1|fonts-jetbrains-mono"
  "Dear ImGui|MIT licence|libimgui-dev"
  "glslang|BSD 3-clause licence and others|glslang-dev"
  "SPIRV-Cross|Apache License 2.0|libspirv-cross-c-shared-dev"
  "SPIRV-Tools|Apache License 2.0|spirv-tools")

# write_notices(FILE SENTENCE PART...): writes Toco's licence, and the notices of those packages.
function(write_notices file sentence)
  file(READ ${PROJECT_SOURCE_DIR}/LICENSE notices)
  string(PREPEND notices "${sentence}\n"
    "Portions of this software are copyright of The FreeType Project (www.freetype.org).\n"
    "GCC's run-time libraries are used under the GCC Runtime Library Exception.\n"
    "\n==== Toco ====\n\n")
  foreach(part ${ARGN})
    string(REPLACE "|" ";" part "${part}")
    list(POP_FRONT part name licence package)
    string(APPEND notices "\n==== ${name}, under the ${licence} ====\n\n")
    if(EXISTS /usr/share/doc/${package}/copyright)
      file(READ /usr/share/doc/${package}/copyright text)
      string(APPEND notices "${text}")
    else()
      message(WARNING "There is no /usr/share/doc/${package}/copyright, so ${file} names the licence of ${name} "
                      "without its text.")
    endif()
  endforeach()
  file(WRITE ${file}.new "${notices}")
  file(COPY_FILE ${file}.new ${file} ONLY_IF_DIFFERENT)
endfunction()
