# The editor's model and commands, which need no window.
toco_embed(toco_macros graph-editor/macros/embedded.h embedded_macros macros/*.toco)
toco_library(toco_editing assets libraries macros model edit document live inspect time)
target_link_libraries(toco_editing PUBLIC toco_compiler toco_graph toco_librarian toco_runtime toco_store toco_testing toco_versions PRIVATE toco_macros)

# Its window and views.
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_package(X11 REQUIRED)
toco_library(toco_editor ui panels canvas paint inspect_views time_views version_views)
target_link_libraries(toco_editor PUBLIC toco_editing PkgConfig::IMGUI PkgConfig::SDL2 
                      PRIVATE toco_build toco_examples PkgConfig::XXHASH X11::X11)
toco_shaders(toco_editor ui)

find_file(TOCO_CODE_FONT JetBrainsMono-Regular.ttf REQUIRED
          PATHS /usr/share/fonts/truetype/jetbrains-mono /usr/share/fonts/jetbrains-mono-fonts /usr/share/fonts/TTF)
set_source_files_properties(ui/font_atlas.cpp PROPERTIES
  COMPILE_DEFINITIONS "TOCO_CODE_FONT=\"${TOCO_CODE_FONT}\"" OBJECT_DEPENDS ${TOCO_CODE_FONT})
