# `cmake --install` gives the headers, the library, a pkg-config file and a CMake package. Both of those find the rest
# relative to themselves, so the prefix can be chosen at install time and moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/nestbox)
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(${CMAKE_CURRENT_LIST_DIR}/nestbox.pc.in nestbox.pc @ONLY)
write_basic_package_version_file(nestboxConfigVersion.cmake COMPATIBILITY SameMinorVersion)

add_library(nestbox::nestbox ALIAS nestbox)

install(TARGETS nestbox EXPORT nestboxTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/ DESTINATION include)
install(EXPORT nestboxTargets NAMESPACE nestbox:: DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/nestboxConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/nestboxConfigVersion.cmake
  DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/nestbox.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
