# Installs the C++ library for find_package(pgstatsim). Its headers need neither Boost nor Eigen.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pgstatsim)
file(WRITE ${PROJECT_BINARY_DIR}/pgstatsim-config.cmake [[
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/pgstatsim-targets.cmake)
]])
write_basic_package_version_file(pgstatsim-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS pgstatsim EXPORT pgstatsim-targets
  ARCHIVE COMPONENT cpp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE COMPONENT cpp)
install(EXPORT pgstatsim-targets NAMESPACE pgstatsim:: DESTINATION ${package_folder} COMPONENT cpp)
install(FILES ${PROJECT_BINARY_DIR}/pgstatsim-config.cmake
  ${PROJECT_BINARY_DIR}/pgstatsim-config-version.cmake DESTINATION ${package_folder} COMPONENT cpp)
