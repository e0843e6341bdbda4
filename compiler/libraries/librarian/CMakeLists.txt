# Adding, updating and removing libraries.
toco_library(toco_librarian .)
target_link_libraries(toco_librarian PUBLIC toco_versions PRIVATE toco_compiler)
