# Sets `library_objects`. The library is compiled in tiers, each as one file: most of a source's
# compile time is in its headers, and only a small part of the code is worth a long optimization.

file(GLOB_RECURSE unplaced RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS base/*.cc sim/*.cc
  workloads/*.cc models/*.cc analysis/*.cc)
list(APPEND unplaced ${embedded_machines})

# Takes the sources that match one of the patterns, and that no earlier tier has taken.
function(add_tier name optimization)
  list(JOIN ARGN "|" pattern)
  set(sources ${unplaced})
  list(FILTER sources INCLUDE REGEX "^(${pattern})")
  list(REMOVE_ITEM unplaced ${sources})
  set(tier pgstatsim_${name})
  add_library(${tier} OBJECT ${sources})
  target_compile_features(${tier} PRIVATE cxx_std_20)
  target_compile_options(${tier} PRIVATE $<$<CONFIG:Release>:${optimization}>)
  target_include_directories(${tier} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${tier} SYSTEM PRIVATE ${PGSTATSIM_BOOST_INCLUDE_DIR}
    ${PGSTATSIM_EIGEN_INCLUDE_DIR} ${PGSTATSIM_JSON_INCLUDE_DIR})
  set(unplaced ${unplaced} PARENT_SCOPE)
  set(library_objects ${library_objects} $<TARGET_OBJECTS:${tier}> PARENT_SCOPE)
endfunction()

# What runs for each simulated statement or each text of an export.
add_tier(inner_loops -O2 base/table_rows sim/ workloads/texts/ models/resources/ models/engines/simulated/
  "models/features/stat_statements/(store/|table/|stat_statements)")
# What a search runs hundreds of times.
add_tier(formulas -O2 base/roots models/accounts/ models/engines/analytic/ models/machine/caches
  models/postgres/ models/features/stat_statements/module/ analysis/inference/survival)
add_tier(models -O1 base/ workloads/ models/)
add_tier(analysis -O1 .)
