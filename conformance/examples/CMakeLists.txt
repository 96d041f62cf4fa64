# The tests build these as a user would. Here they meet the project's warnings and its linter.
if(ASSAY_TESTS)
  add_library(examples OBJECT minimal.c opaque.c unit_test.c)
  target_link_libraries(examples PRIVATE assay_backend)
endif()

find_package(dnnl 3.7 CONFIG QUIET)
if(dnnl_FOUND)
  message(STATUS "Building the onednn backend against oneDNN ${dnnl_VERSION}")
  assay_add_backend(onednn onednn/call.c onednn/plan.c onednn/plugin.c)
  target_link_libraries(onednn PRIVATE DNNL::dnnl)
  
  add_executable(onednn_confirm onednn/confirm.c)
  target_link_libraries(onednn_confirm PRIVATE DNNL::dnnl)
  set_property(TARGET onednn onednn_confirm APPEND PROPERTY INSTALL_RPATH $<TARGET_FILE_DIR:DNNL::dnnl>)
endif()
