pkg_check_modules(codecs REQUIRED IMPORTED_TARGET stb sndfile zlib)
toco_tests(importer_tests compiler toco_compiler PkgConfig::codecs)
add_dependencies(importer_tests toco)
