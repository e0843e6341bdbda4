# Collecting a project's garbage, checking it, and saving it after damage.
toco_library(toco_upkeep .)
target_link_libraries(toco_upkeep PUBLIC toco_versions)
