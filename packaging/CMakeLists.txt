include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR}/commtest)

install(TARGETS commtest)
install(FILES commtest.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES commtest.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME commtest)
install(DIRECTORY ../ranktables ../schemas ../examples DESTINATION ${data})
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The commtest maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Dependencies can be named only if the libraries are the distribution's own. Others are found
# through the binary's run path.
if(MPI_C_LIBRARIES MATCHES "^/usr/lib" AND fmt_DIR MATCHES "^/usr/lib")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin | mpich")
endif()
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
