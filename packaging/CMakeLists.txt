include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/commtest)

install(TARGETS commtest)
install(FILES commtest.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES commtest.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME commtest)
install(DIRECTORY ../ranktables ../schemas ../examples DESTINATION ${data})
# The pages link to the examples.
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(COMMTEST_CARRY_LIBRARIES)
  find_program(PATCHELF patchelf REQUIRED)
  configure_file(carry_libraries.cmake.in carry_libraries.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/carry_libraries.cmake)
  install(FILES carried-libraries.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
else()
  set_target_properties(commtest PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The commtest maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME commtest-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Dependencies can be named only if the libraries are the distribution's own.
if(fmt_DIR MATCHES "^/usr/lib" AND NOT COMMTEST_CARRY_LIBRARIES)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
# The binary links no MPI, and some of its commands need none.
set(launchers ${COMMTEST_ABIS})
list(REMOVE_ITEM launchers other standard)
list(TRANSFORM launchers REPLACE openmpi openmpi-bin)
list(JOIN launchers " | " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
