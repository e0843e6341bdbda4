# Writes OUTPUT, the definition of HEADER's FUNCTION, from the files in MODULES. Each byte becomes an escape, so
# nothing in a module can end its string.
set(rows "")
foreach(module ${MODULES})
  file(READ ${module} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(LENGTH "${hex}" digits)
  string(REGEX REPLACE "\\.toco$" "" key ${module})
  if(NOT key STREQUAL module)
    string(REPLACE "/" "." key ${key})
  endif()
  string(APPEND rows "      {\"${key}\", {\"${escaped}\", ${digits} / 2}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n\n"
     "std::vector<toco::EmbeddedModule> toco::${FUNCTION}() {\n  return {\n${rows}  };\n}\n")
