# Compiles models/machine/profiles/*.json into the library, so that C++ users have the profiles too.
file(GLOB machine_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/machine/profiles/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${machine_files})

set(machine_entries "")
foreach(file IN LISTS machine_files)
  get_filename_component(name ${file} NAME_WLE)
  file(READ ${file} json)
  string(APPEND machine_entries "      {\"${name}\", R\"json(${json})json\"},\n")
endforeach()

set(embedded_machines ${PROJECT_BINARY_DIR}/shipped_machine_files.cc)
file(CONFIGURE OUTPUT ${embedded_machines} @ONLY CONTENT [[
#include "models/machine/catalog.h"

const std::map<std::string, std::string_view>& pgstatsim::shipped_machine_files() {
  static const std::map<std::string, std::string_view> kFiles{
@machine_entries@  };
  return kFiles;
}
]])
