
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

# All that a plugin needs.
add_library(assay_backend INTERFACE)
target_include_directories(assay_backend INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_SOURCE_DIR}/reference/include>" $<INSTALL_INTERFACE:include>)
set_target_properties(assay_backend PROPERTIES EXPORT_NAME backend)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
add_library(assay_conformance SHARED ${sources})
target_link_libraries(assay_conformance PUBLIC assay_reference assay_backend PRIVATE PkgConfig::YAML PkgConfig::JANSSON OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
target_include_directories(assay_conformance SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
set_target_properties(assay_conformance PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 EXPORT_NAME conformance)

install(TARGETS assay_backend assay_conformance EXPORT assay)
install(DIRECTORY include/assay TYPE INCLUDE)

add_library(seeded_catalogue STATIC seeded/catalogue.c seeded/declarations.c)
target_link_libraries(seeded_catalogue PUBLIC assay_backend)
target_include_directories(seeded_catalogue INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
set_source_files_properties(seeded/catalogue.c PROPERTIES
  COMPILE_DEFINITIONS ASSAY_SEEDED_CASES="${CMAKE_CURRENT_SOURCE_DIR}/seeded/cases.yaml"
  OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/seeded/cases.yaml)
file(GLOB seeded_kernels CONFIGURE_DEPENDS seeded/kernels/*.c)
assay_add_backend(seeded seeded/plugin.c seeded/kernel.c seeded/listing.c seeded/finish.c seeded/traits.c ${seeded_kernels})
target_link_libraries(seeded PRIVATE seeded_catalogue assay_reference OpenMP::OpenMP_C)

file(GLOB_RECURSE python CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python python/assay/*.py python/assay/py.typed)
foreach(file ${python} assay_worker.py)
  configure_file(python/${file} ${CMAKE_BINARY_DIR}/lib/assay/python/${file} COPYONLY)
endforeach()
configure_file(examples/torch_kernels.py ${CMAKE_BINARY_DIR}/lib/assay/python/assay_torch.py COPYONLY) # --backend torch
install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/assay/python DESTINATION lib/assay PATTERN __pycache__ EXCLUDE)

add_subdirectory(examples)
if(ASSAY_TESTS)
  add_subdirectory(mutation)
  add_subdirectory(pairs)
endif()

assay_add_tests(conformance_tests PkgConfig::JANSSON assay_conformance pair_coverage seeded_catalogue OpenMP::OpenMP_C)
