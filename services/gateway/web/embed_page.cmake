# Writes OUT, which defines PlayPageFiles() as the files NAMES of FOLDER.
foreach(name ${NAMES})
  file(READ ${FOLDER}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUT} "#include \"services/gateway/web/page_files.h\"

std::map<std::string_view, std::string_view> umwelt::PlayPageFiles() {
  using std::string_view_literals::operator\"\"sv;
  return {\n${entries}  };
}
")
