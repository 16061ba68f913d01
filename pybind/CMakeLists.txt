find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The bindings do little work, so they are built for a short build: NO_EXTRAS leaves out
# link-time optimization.
file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE pgstatsim pgstatsim_probes)
target_compile_definitions(_core PRIVATE PGSTATSIM_VERSION="${PROJECT_VERSION}")
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)

install(TARGETS _core LIBRARY DESTINATION pgstatsim COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/validation/ DESTINATION pgstatsim/validation_data
  COMPONENT python)
