# Only `calibrate` measures the host, so the probes stay out of the library.
file(GLOB probe_sources CONFIGURE_DEPENDS *.cc)
add_library(pgstatsim_probes STATIC ${probe_sources})
target_link_libraries(pgstatsim_probes PUBLIC pgstatsim)
