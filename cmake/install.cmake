# `cmake --install` and the Debian package. No file holds the prefix, so it may be moved. `toco` has the
# standard library and the examples inside it; these copies are for people to read.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS toco)
install(DIRECTORY stdlib DESTINATION ${data}/toco FILES_MATCHING PATTERN *.toco)
install(DIRECTORY examples DESTINATION ${data}/toco
        REGEX "/(CMakeLists\\.txt|embedded\\.h|failed|__pycache__)$|\\.(quicksave|tocodb-lock)$" EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} REGEX "/(pictures|__pycache__)$|\\.py$" EXCLUDE)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

install(FILES cmake/desktop/toco.desktop DESTINATION ${data}/applications)
install(FILES cmake/desktop/toco.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES cmake/desktop/toco.xml DESTINATION ${data}/mime/packages)

# install_completion(SHELL FOLDER NAME): `toco` writes the script from its table of options.
function(install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/cli/completion.${shell})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:toco>]] completion ${shell} OUTPUT_VARIABLE text
                                COMMAND_ERROR_IS_FATAL ANY)
                file(REMOVE [[${script}]])
                file(WRITE [[${script}]] \"\${text}\")")
  install(FILES ${script} DESTINATION ${data}/${folder} RENAME ${name})
endfunction()
install_completion(bash bash-completion/completions toco)
install_completion(zsh zsh/vendor-completions _toco)
install_completion(fish fish/vendor_completions.d toco.fish)

write_notices(${PROJECT_BINARY_DIR}/copyright "Toco holds the software below, under these licences."
              ${game_parts} ${editor_parts})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Toco maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "node editor, language and runtime for games")
set(CPACK_PACKAGE_DESCRIPTION
    "A game is a pure dataflow graph, which is compiled for the CPU and the GPU.
It can be rewound, edited while it runs, replayed as a test, and built into
one executable.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds the libraries. It cannot see the linker, which is a child, or the Vulkan driver.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lld-19, mesa-vulkan-drivers | vulkan-icd")
include(CPack)
