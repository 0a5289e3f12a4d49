#include "core/launch/installation.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace commtest::launch {
namespace {

namespace fs = std::filesystem;

// Installations as empty files, laid out as the real ones are.
class Sites : public testing::Test {
 protected:
  Sites() {
    files({"ompi/bin/mpirun", "ompi/bin/prte", "ompi/lib/libmpi.so.40.40.8",
           "mpich/bin/mpiexec.hydra", "mpich/lib64/libmpi.so.12", "intel/bin/mpiexec.hydra",
           "intel/bin/hydra_bstrap_proxy", "intel/lib/release/libmpi.so.12",
           "no-pm/lib/libmpi.so.12", "prrte/bin/prte", "usr/bin/orterun", "usr/bin/mpiexec.hydra",
           "usr/bin/srun", "usr/bin/env", "usr/lib/x86_64-linux-gnu/libmpi.so.40",
           "usr/lib/x86_64-linux-gnu/libmpich.so.12", "wrapper/bin/mpiexec"});
    link("ompi/bin/mpiexec", "mpirun");
    link("ompi/lib/libmpi.so.40", "libmpi.so.40.40.8");
    link("mpich/bin/mpiexec", "mpiexec.hydra");
    link("usr/bin/mpiexec", "orterun");
    link("usr/bin/mpiexec.mpich", "mpiexec.hydra");
    link("usr/lib/x86_64-linux-gnu/libmpi.so", "libmpi.so.40");
  }
  ~Sites() override { fs::remove_all(root_); }

  std::string at(const std::string& path) const { return root_ / path; }
  Environment path_of(const std::string& prefix) const { return {{"PATH", at(prefix + "/bin")}}; }

  static std::string refusal(const LibraryClues& clues) {
    try {
      return "found " + find_installation(clues).library;
    } catch (const UsageError& error) {
      return error.what();
    }
  }

 private:
  void files(std::initializer_list<const char*> paths) const {
    for (const char* path : paths) {
      fs::create_directories((root_ / path).parent_path());
      std::ofstream(root_ / path) << '\n';
      fs::permissions(root_ / path, fs::perms::owner_all);
    }
  }
  void link(const char* path, const char* target) const {
    fs::create_symlink(target, root_ / path);
  }

  fs::path root_ =
      fs::canonical(fs::temp_directory_path()) / ("commtest sites " + std::to_string(getpid()));
};

TEST_F(Sites, EachClueOverrulesTheWeakerOnes) {
  LibraryClues clues{.environment = {{"LD_LIBRARY_PATH", at("no-pm/lib")}}};
  EXPECT_EQ(find_installation(clues).library, at("no-pm/lib/libmpi.so.12"));
  clues.environment["PATH"] = at("ompi/bin");
  EXPECT_EQ(find_installation(clues).library, at("ompi/lib/libmpi.so.40"));
  clues.pinned = at("gone/lib/libmpi.so.12");
  EXPECT_EQ(find_installation(clues).library, at("ompi/lib/libmpi.so.40"));
  clues.pinned = at("intel/lib/release/libmpi.so.12");
  EXPECT_EQ(find_installation(clues).library, clues.pinned);
  clues.asked = at("usr");
  EXPECT_EQ(find_installation(clues).library, at("usr/lib/x86_64-linux-gnu/libmpi.so.40"));
  clues.asked.clear();
  clues.launcher = {at("usr/bin/env"), "A=1", at("mpich/bin/mpiexec"), "-ppn", "2"};
  EXPECT_EQ(find_installation(clues).library, at("mpich/lib64/libmpi.so.12"));
}

TEST_F(Sites, APrefixALibraryAndALauncherNameTheSameInstallation) {
  for (const char* asked :
       {"mpich", "mpich/", "mpich/lib64", "mpich/lib64/libmpi.so.12", "mpich/bin/mpiexec"}) {
    const Installation found =
        find_installation({.asked = at(asked), .environment = path_of("ompi")});
    EXPECT_EQ(found.library, at("mpich/lib64/libmpi.so.12")) << asked;
    EXPECT_EQ(found.launcher, at("mpich/bin/mpiexec")) << asked;
  }
}

TEST_F(Sites, TwoFamiliesUnderOnePrefixKeepTheirOwnLaunchers) {
  const std::string mpich = at("usr/lib/x86_64-linux-gnu/libmpich.so.12");
  EXPECT_EQ(find_installation({.asked = "mpiexec.mpich", .environment = path_of("usr")}).library,
            mpich);
  EXPECT_EQ(find_installation({.asked = mpich}).launcher, at("usr/bin/mpiexec.mpich"));
  EXPECT_EQ(find_installation({.environment = path_of("usr")}).launcher, at("usr/bin/mpiexec"));
}

TEST_F(Sites, ALauncherOfAnotherLibraryIsRefused) {
  const LibraryClues clues{
      .asked = at("mpich"), .asked_by = "--mpi", .outer_launcher = at("ompi/bin/prte")};
  EXPECT_THROW(find_installation(clues), WrongLauncher);
  EXPECT_NE(refusal(clues).find("belongs to " + at("ompi/lib/libmpi.so.40") + ", but --mpi chose"),
            std::string::npos);

  const Installation alone =
      find_installation({.asked = at("no-pm"), .environment = path_of("ompi")});
  EXPECT_EQ(alone.launcher, "");
  EXPECT_TRUE(alone.foreign_launcher.starts_with(at("ompi/bin/mpiexec") + " belongs to"));
}

TEST_F(Sites, SrunAndWrappersBelongToNoLibrary) {
  for (const char* launcher : {"usr/bin/srun", "wrapper/bin/mpiexec"}) {
    EXPECT_EQ(find_installation({.asked = at("mpich"), .launcher = {at(launcher)}}).library,
              at("mpich/lib64/libmpi.so.12"));
  }
}

TEST_F(Sites, APrteOfItsOwnIsTracedToTheMpirunThatStartedIt) {
  const LibraryClues clues{.outer_launcher = at("prrte/bin/prte"),
                           .environment = {{"OMPI_LIBDIR_LOC", at("ompi/lib")}}};
  EXPECT_EQ(find_installation(clues).library, at("ompi/lib/libmpi.so.40"));
}

TEST_F(Sites, AnotherLoadedModuleDoesNotLendItsParts) {
  const Environment loaded = {{"LD_LIBRARY_PATH", at("ompi/lib")}, {"I_MPI_ROOT", at("older")}};
  const Environment expected = {{"LD_LIBRARY_PATH", at("intel/lib/release") + ":" + at("ompi/lib")},
                                {"I_MPI_ROOT", at("intel")}};
  EXPECT_EQ(find_installation({.asked = at("intel"), .environment = loaded}).environment, expected);
  EXPECT_TRUE(find_installation({.asked = at("ompi"), .environment = loaded}).environment.empty());
}

TEST_F(Sites, NoLibrarySaysWhatWasFound) {
  EXPECT_TRUE(refusal({}).starts_with("no MPI library was found: PATH has no mpiexec"));
  EXPECT_NE(
      refusal({.environment = path_of("wrapper")}).find(at("wrapper/bin/mpiexec") + " has none"),
      std::string::npos);
  EXPECT_NE(refusal({.asked = at("wrapper")}).find("no MPI library was found there"),
            std::string::npos);
  EXPECT_NE(refusal({.asked = at("absent")}).find("no such file or folder"), std::string::npos);
}

}  // namespace
}  // namespace commtest::launch
