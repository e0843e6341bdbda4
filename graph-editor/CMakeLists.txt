# The editor's model and commands, which need no window.
toco_library(toco_editing model edit document live)
target_link_libraries(toco_editing PUBLIC toco_compiler toco_graph toco_runtime toco_store)
