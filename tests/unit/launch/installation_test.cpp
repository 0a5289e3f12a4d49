#include "core/launch/installation.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/launch/dialect.hpp"
#include "core/launch/launcher.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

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

  void files(std::initializer_list<const char*> paths) const {
    for (const char* path : paths) {
      fs::create_directories((root_ / path).parent_path());
      std::ofstream(root_ / path) << '\n';
      fs::permissions(root_ / path, fs::perms::owner_all);
    }
  }

 private:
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

TEST_F(Sites, TheStandardAbiHasTheLauncherOfItsRelease) {
  files({"mpich/lib64/libmpi_abi.so.1"});
  const std::string library = at("mpich/lib64/libmpi_abi.so.1");
  const Installation found =
      find_installation({.asked = library,
                         .outer_launcher = at("mpich/bin/mpiexec.hydra"),
                         .environment = {{"LD_LIBRARY_PATH", at("mpich/lib64")}}});
  EXPECT_EQ(found.launcher, at("mpich/bin/mpiexec"));
  EXPECT_TRUE(found.environment.empty());
  EXPECT_EQ(find_installation({.asked = at("mpich")}).library, at("mpich/lib64/libmpi.so.12"));
  EXPECT_THROW(find_installation({.asked = library, .outer_launcher = at("ompi/bin/prte")}),
               WrongLauncher);
}

TEST_F(Sites, TheOpalPrefixOfAnotherInstallIsReplaced) {
  files({"ompi/share/openmpi/help.txt", "hpcx/share/openmpi/help.txt"});
  const auto needed = [&](const std::string& prefix) {
    const Environment loaded = {{"OPAL_PREFIX", prefix},
                                {"OPAL_LIBDIR", at("hpcx/lib")},
                                {"PMIX_INSTALL_PREFIX", at("hpcx")},
                                {"PRTE_PREFIX", at("prrte")}};
    return find_installation({.asked = at("ompi"), .environment = loaded}).environment;
  };
  const Environment expected = {
      {"OPAL_PREFIX", at("ompi")}, {"OPAL_LIBDIR", at("ompi/lib")}, {"PMIX_INSTALL_PREFIX", ""}};
  EXPECT_EQ(needed(at("hpcx")), expected);
  EXPECT_EQ(needed(at("hpcx/")), expected);
  EXPECT_TRUE(needed(at("ompi/")).empty());
}

TEST_F(Sites, IntelsOwnFabricIsFoundWithoutItsModule) {
  files({"intel/opt/mpi/libfabric/lib/libfabric.so.1"});
  const std::string fabric = at("intel/opt/mpi/libfabric/lib");
  const auto needed = [&](const Environment& users) {
    return find_installation({.asked = at("intel"), .environment = users}).environment;
  };
  const Environment expected = {{"I_MPI_ROOT", at("intel")},
                                {"LD_LIBRARY_PATH", fabric},
                                {"FI_PROVIDER_PATH", fabric + "/prov"}};
  EXPECT_EQ(needed({}), expected);
  EXPECT_EQ(needed({{"I_MPI_ROOT", at("older")}, {"FI_PROVIDER_PATH", at("older/prov")}}),
            expected);
  EXPECT_FALSE(needed({{"I_MPI_OFI_LIBRARY_INTERNAL", "0"}}).contains("LD_LIBRARY_PATH"));
  EXPECT_TRUE(needed({{"I_MPI_ROOT", at("intel")}}).empty());
}

TEST_F(Sites, CraysLibraryIsFoundByItsModuleOrTheLoader) {
  files({"cray/gnu/lib/libmpi_gnu_123.so.12", "cray/gnu/lib/libmpifort_gnu_123.so.12",
         "cray/gtl/libmpi_gtl_cuda.so.0", "cray/lib64/libmpi_cray.so.12", "pals/1.7/bin/mpiexec"});
  const std::string of_module = at("cray/gnu/lib/libmpi_gnu_123.so.12");
  LibraryClues clues{.environment = path_of("pals/1.7"),
                     .system_folders = [&] { return imports::Folders{at("cray/lib64")}; }};
  EXPECT_EQ(find_installation(clues).library, at("cray/lib64/libmpi_cray.so.12"));
  const std::string folders = at("cray/gtl") + ":" + at("cray/gnu/lib");
  clues.environment["CRAY_LD_LIBRARY_PATH"] = folders;
  EXPECT_EQ(find_installation(clues).library, of_module);
  EXPECT_EQ(find_installation(clues).environment, Environment({{"LD_LIBRARY_PATH", folders}}));
  clues.environment.erase("CRAY_LD_LIBRARY_PATH");
  clues.environment["CRAY_MPICH_DIR"] = at("cray/gnu");
  EXPECT_EQ(find_installation(clues).library, of_module);
  EXPECT_EQ(find_installation(clues).launcher, at("pals/1.7/bin/mpiexec"));

  clues.environment["MPICH_GPU_SUPPORT_ENABLED"] = "1";
  EXPECT_NE(refusal(clues).find("Load the craype-accel module"), std::string::npos);
  clues.environment.insert({{"CRAY_ACCEL_TARGET", "nvidia80"},
                            {"PE_MPICH_GTL_DIR_nvidia80", "-L/gtl"},
                            {"PE_MPICH_GTL_LIBS_nvidia80", "-lmpi_gtl_cuda"}});
  EXPECT_EQ(find_installation(clues).environment.at("LD_PRELOAD"), "/gtl/libmpi_gtl_cuda.so");
  clues.asked = at("mpich");
  EXPECT_TRUE(find_installation(clues).environment.empty());
}

TEST_F(Sites, PalsGetsBareNamesWhateverTheLibrary) {
  files({"pals/1.7/bin/mpiexec"});
  harness::Variant variant{.library = {.name = "MPICH"},
                           .launcher = {at("pals/1.7/bin/mpiexec")},
                           .placement = {.ranks = 4, .hosts = {{"a", 2}, {"b", 2}}}};
  EXPECT_EQ(shell_line(placement_flags(variant, false)), "--hosts a,b --ppn 2 -n 4");
  variant.placement.hosts.back().ranks = 1;
  const std::vector<std::string> uneven = placement_flags(variant, false);
  EXPECT_EQ(uneven.at(0), "--hostfile");
  EXPECT_EQ(read_file(uneven.at(1), "hosts", kMiB), "a\na\nb\n");
  variant.placement = {.ranks_per_host = 8};
  EXPECT_EQ(shell_line(placement_flags(variant, false)), "--ppn 8");
}

TEST_F(Sites, OversubscriptionKeepsAMappingFromAFile) {
  files({"ompi/etc/prte-mca-params.conf", "home/.prte/mca-params.conf"});
  const harness::Variant variant{.library = {.path = at("ompi/lib/libmpi.so.40"), .abi = "openmpi"},
                                 .launcher = {"mpirun"},
                                 .oversubscribes = true};
  const auto mapping = [&](Environment users) {
    users["HOME"] = at("home");
    const Environment all = Launcher(users).environment(variant, false);
    EXPECT_FALSE(all.contains("PRTE_MCA_mapby"));
    return all.at("PRTE_MCA_rmaps_default_mapping_policy");
  };
  EXPECT_EQ(mapping({}), "slot:oversubscribe");
  std::ofstream(at("ompi/etc/prte-mca-params.conf")) << "# mapby = core\nmapby=node\n";
  EXPECT_EQ(mapping({}), "node:oversubscribe");
  std::ofstream(at("home/.prte/mca-params.conf")) << "  rmaps_default_mapping_policy = numa\r\n";
  EXPECT_EQ(mapping({}), "numa:oversubscribe");
  EXPECT_EQ(mapping({{"PRTE_MCA_mapby", "package"}}), "package:oversubscribe");
}

}  // namespace
}  // namespace commtest::launch
