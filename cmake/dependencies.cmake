# Only the headers of Boost, Eigen and nlohmann/json are needed. The system's come first; failing
# those, the ones that pip fetches as build requirements.
option(PGSTATSIM_IGNORE_SYSTEM_HEADERS "Take those headers from Python packages only" OFF)

find_package(Threads REQUIRED)

# Where the Python packages keep their headers; empty if they are not installed.
function(find_python_header_folders result)
  find_package(Python QUIET COMPONENTS Interpreter)
  set(folders "")
  if(Python_Interpreter_FOUND)
    execute_process(
      COMMAND ${Python_EXECUTABLE} -c "import sys; print(*filter(None, sys.path), sep=';')"
      OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Sets `result` to the folder that holds `header`. `system_folder` is empty if the system has none.
function(choose_headers result system_folder header wanted)
  if(system_folder)
    set(folder ${system_folder})
  else()
    find_python_header_folders(python_folders)
    find_path(folder ${header} PATHS ${python_folders} NO_DEFAULT_PATH NO_CACHE
      PATH_SUFFIXES cmeel.prefix/include cmeel.prefix/include/eigen3 nlohmann_json/include)
  endif()
  if(NOT folder)
    message(FATAL_ERROR "pgstatsim needs the headers of ${wanted}")
  endif()
  message(STATUS "Found ${header} in ${folder}")
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

set(system_boost "")
set(system_eigen "")
set(system_json "")
if(NOT PGSTATSIM_IGNORE_SYSTEM_HEADERS)
  find_package(Boost 1.74 CONFIG QUIET)
  if(Boost_FOUND)
    get_target_property(system_boost Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  # Asked for 3.4, Eigen 5 would call itself incompatible.
  find_package(Eigen3 CONFIG QUIET)
  if(Eigen3_FOUND AND Eigen3_VERSION VERSION_GREATER_EQUAL 3.4)
    get_target_property(system_eigen Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  endif()
  find_package(nlohmann_json 3.11 CONFIG QUIET)
  if(nlohmann_json_FOUND)
    get_target_property(system_json nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
    list(REMOVE_DUPLICATES system_json)
  endif()
endif()

choose_headers(PGSTATSIM_BOOST_INCLUDE_DIR "${system_boost}" boost/random.hpp
  "Boost 1.74 or later: apt-get install libboost-dev, or pip install cmeel-boost")
choose_headers(PGSTATSIM_EIGEN_INCLUDE_DIR "${system_eigen}" Eigen/Dense
  "Eigen 3.4 or later: apt-get install libeigen3-dev, or pip install cmeel-eigen")
choose_headers(PGSTATSIM_JSON_INCLUDE_DIR "${system_json}" nlohmann/json.hpp
  "nlohmann/json 3.11 or later: apt-get install nlohmann-json3-dev, or pip install nlohmann-json")
