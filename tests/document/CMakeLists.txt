toco_tests(document_tests editor toco_editing)
shared_sources(document_tests document/main.cpp)
add_dependencies(document_tests toco)
