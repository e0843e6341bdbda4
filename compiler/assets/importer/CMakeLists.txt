# The decoders run in a program of their own; see run_importer.h.
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /main.cpp$)
add_library(toco_importers STATIC ${sources})
toco_settings(toco_importers)
target_link_libraries(toco_importers PUBLIC toco_vm meshoptimizer::meshoptimizer PkgConfig::assimp PkgConfig::sndfile
                                            PkgConfig::stb nlohmann_json::nlohmann_json ZLIB::ZLIB)

add_executable(toco_import main.cpp)
toco_settings(toco_import)
target_link_libraries(toco_import PRIVATE toco_importers)
if(TOCO_SANITIZE)
  target_compile_definitions(toco_import PRIVATE TOCO_SANITIZED)
endif()
set_target_properties(toco_import PROPERTIES OUTPUT_NAME toco-import RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS toco_import DESTINATION libexec/toco)

# Only one file needs the headers of the font libraries.
pkg_check_modules(fonts REQUIRED freetype2 harfbuzz>=4.0)
# Naming /usr/include again would break the C++ library's #include_next.
list(REMOVE_ITEM fonts_INCLUDE_DIRS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
set_source_files_properties(import_font.cpp PROPERTIES INCLUDE_DIRECTORIES "${fonts_INCLUDE_DIRS}")
target_link_libraries(toco_importers PRIVATE ${fonts_LINK_LIBRARIES})

# The compiler's side.
add_dependencies(toco_compiler toco_import)
target_link_libraries(toco_compiler PRIVATE ZLIB::ZLIB)
set_source_files_properties(../run_importer.cpp TARGET_DIRECTORY toco_compiler
                            PROPERTIES COMPILE_DEFINITIONS TOCO_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
