# The frame loop and its devices.
find_package(Vulkan REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
pkg_check_modules(TYPE REQUIRED IMPORTED_TARGET freetype2)
# HarfBuzz has no static archive, so draw/shaper.cpp takes only its headers and loads it on use.
pkg_check_modules(HARFBUZZ REQUIRED harfbuzz>=4.0)
set_property(TARGET PkgConfig::TYPE APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${HARFBUZZ_INCLUDE_DIRS})
# The same goes for ENet and network/.
pkg_check_modules(ENET REQUIRED libenet)
set_property(TARGET PkgConfig::TYPE APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${ENET_INCLUDE_DIRS})
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(glm REQUIRED)

toco_library(toco_runtime . assets compute draw files input network overlay rollback scene sound vulkan)
target_link_libraries(toco_runtime PUBLIC toco_vm toco_store Vulkan::Vulkan glm::glm
                      PRIVATE PkgConfig::SDL2 PkgConfig::TYPE PkgConfig::STB PkgConfig::xxhash)

toco_shaders(toco_runtime compute scene vulkan)
set_source_files_properties(rollback/identity.cpp PROPERTIES COMPILE_DEFINITIONS TOCO_VERSION="${PROJECT_VERSION}")

# A player's computer may lack ENet, so network/enet.cpp carries the shared library.
find_library(TOCO_ENET_LIBRARY libenet.so HINTS ${ENET_LIBRARY_DIRS} REQUIRED)
set_source_files_properties(network/enet.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOCO_ENET_LIBRARY=\"${TOCO_ENET_LIBRARY}\"" OBJECT_DEPENDS ${TOCO_ENET_LIBRARY})

# The font is built in, so that a game needs no file beside it.
set(font_folders /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/inter /usr/share/fonts/inter)
find_file(TOCO_REGULAR_FONT NAMES Inter-Regular.otf Inter-Regular.ttf PATHS ${font_folders} REQUIRED)
find_file(TOCO_BOLD_FONT NAMES Inter-Bold.otf Inter-Bold.ttf PATHS ${font_folders} REQUIRED)
set_source_files_properties(draw/built_in_font.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOCO_REGULAR_FONT=\"${TOCO_REGULAR_FONT}\";TOCO_BOLD_FONT=\"${TOCO_BOLD_FONT}\""
  OBJECT_DEPENDS "${TOCO_REGULAR_FONT};${TOCO_BOLD_FONT}")
