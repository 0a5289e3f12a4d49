#include "core/harness/library.hpp"

#include <gtest/gtest.h>

namespace commtest::harness {
namespace {

TEST(Library, EachBannerGivesItsNameAndVersion) {
  for (const auto& [banner, title] :
       {std::pair("Open MPI v5.0.11, package: Open MPI", "Open MPI 5.0.11"),
        {"MPICH Version:      5.0.2\nMPICH Release date: today", "MPICH 5.0.2"},
        {"Intel(R) MPI Library 2021.17 for Linux* OS\n", "Intel MPI 2021.17"},
        {"MVAPICH2 Version      :\t2.3.7\n", "MVAPICH 2.3.7"},
        {"MPI VERSION    : CRAY MPICH version 8.1.28.2 (ANL base 3.4a2)\nMPI BUILD INFO : today",
         "Cray MPICH 8.1.28.2"}}) {
    EXPECT_EQ(library_in_banner(banner).title(), title);
  }
  EXPECT_EQ(library_in_banner("MPI VERSION : CRAY MPICH version 9.0.1 (ANL base 4.1.2)").mpich_base,
            "4.1.2");
}

TEST(Library, ATitleTellsTheTwoAbisOfAReleaseApart) {
  const Library standard{.name = "Intel MPI", .version = "2021.17", .abi = kStandardAbi};
  EXPECT_EQ(standard.title(), "Intel MPI 2021.17 (standard ABI)");
  const Library read = library_titled(standard.title());
  EXPECT_EQ(std::tie(read.name, read.version, read.abi),
            std::tie(standard.name, standard.version, standard.abi));
  EXPECT_EQ(library_titled("Intel MPI 2021.17").abi, "");
}

}  // namespace
}  // namespace commtest::harness
