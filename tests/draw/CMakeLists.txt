toco_tests(draw_tests runtime toco_runtime toco_compiler)

find_file(TOCO_TEST_FONT NAMES DejaVuSerif.ttf PATHS /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu REQUIRED)
target_compile_definitions(draw_tests PRIVATE TOCO_TEST_FONT="${TOCO_TEST_FONT}")
