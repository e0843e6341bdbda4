# Writes `notices_file`, the licences of all that is linked into a game, from the notices of the packages used.
set(notices_file ${CMAKE_CURRENT_BINARY_DIR}/notices.txt)
file(READ ${PROJECT_SOURCE_DIR}/LICENSE notices)
string(PREPEND notices
  "This game was built with Toco. These notices cover the software in it, and not the game's own program,\n"
  "art or sound. Portions of this software are copyright of The FreeType Project (www.freetype.org), and are\n"
  "used under the FreeType License. GCC's run-time libraries are used under the GCC Runtime Library Exception.\n"
  "\n==== Toco ====\n\n")

# A name, its licence, and its Debian package.
set(parts
  "The Inter font|SIL Open Font License 1.1|fonts-inter"
  "Brotli|MIT licence|libbrotli-dev"
  "CLI11|BSD 3-clause licence|libcli11-dev"
  "fmt|MIT licence|libfmt-dev"
  "FreeType|FreeType License|libfreetype-dev"
  "JSON for Modern C++|MIT licence|nlohmann-json3-dev"
  "libpng|PNG Reference Library License|libpng-dev"
  "libsodium|ISC licence|libsodium-dev"
  "stb|MIT licence|libstb-dev"
  "utf8proc|MIT licence and Unicode data licence|libutf8proc-dev"
  "xxHash|BSD 2-clause licence|libxxhash-dev"
  "zlib|zlib licence|zlib1g-dev"
  "Zstandard|BSD 3-clause licence|libzstd-dev")
foreach(part ${parts})
  string(REPLACE "|" ";" part "${part}")
  list(POP_FRONT part name licence package)
  string(APPEND notices "\n==== ${name}, under the ${licence} ====\n\n")
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(READ /usr/share/doc/${package}/copyright text)
    string(APPEND notices "${text}")
  else()
    message(WARNING "There is no /usr/share/doc/${package}/copyright, so built games will name the licence of "
                    "${name} without its text.")
  endif()
endforeach()
file(WRITE ${notices_file}.new "${notices}")
file(COPY_FILE ${notices_file}.new ${notices_file} ONLY_IF_DIFFERENT)
