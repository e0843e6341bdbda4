toco_tests(text_tests compiler toco_compiler toco_librarian toco_player zstd)
foreach(command import export fmt)
  target_sources(text_tests PRIVATE ${PROJECT_SOURCE_DIR}/cli/${command}.cpp)
endforeach()
