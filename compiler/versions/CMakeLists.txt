# Comparing and merging programs, and a project's versions and branches.
toco_library(toco_versions .)
target_link_libraries(toco_versions PUBLIC toco_graph)
