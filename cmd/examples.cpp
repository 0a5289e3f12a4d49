#include <fmt/format.h>

#include <map>

#include "cmd/command.hpp"

namespace commtest::cmd {
namespace {

// By the command's name; the root is "commtest". CLI11 breaks a line at 80 characters.
const std::map<std::string_view, std::string_view> kExamples = {
    {"commtest",
     "commtest -n 4 --json report.json # the default suites, in fresh jobs\n"
     "mpirun -n 4 commtest --suite ulfm # one suite, in a job of your own\n"
     "commtest -n 4 --mpi /opt/mpich # another library than the one on PATH\n"},
    {"accept",
     "commtest accept --hostfile hosts --bad-hosts bad.txt\n"
     "commtest accept --hosts 'node[1-64]' --ranks-per-host 8 --duration 30m\n"
     "commtest accept --hostfile hosts --suite none --baseline accepted.json\n"},
    {"bench",
     "commtest bench --filter 'allreduce/*' --sizes 8,4K,1M # a quick look\n"
     "commtest bench --launches 10 --json tonight.json # enough for compare\n"},
    {"ab",
     "commtest ab --base-mpi /opt/openmpi-5.0.8 --new-mpi /opt/openmpi-5.0.11\n"
     "commtest ab --new-env UCX_RNDV_THRESH=64k --suite none --filter 'latency/*'\n"},
    {"compare",
     "commtest compare old.json new.json\n"
     "commtest compare good-nights/ tonight.json --threshold 10%\n"},
    {"track",
     "commtest track nightly --hostfile hosts # the first night records its flags\n"
     "commtest track nightly --junit nightly.xml # every later one\n"
     "commtest track nightly --accept # expect from now on what tonight shows\n"},
    {"trend", "commtest trend history/ --html trend.html\n"},
    {"list",
     "commtest list --suite ulfm\n"
     "commtest list --filter 'op.minloc.*' --markdown\n"},
    {"report",
     "commtest report run.json --verbose # every problem of a stored run\n"
     "commtest report run.json --html run.html\n"
     "commtest report ompi.json mpich.json --program ./app # which suits it?\n"},
    {"explain",
     "commtest explain ompi-offset-unsigned\n"
     "commtest explain --mpi /opt/mpich --program ./app # without a run\n"},
    {"repro",
     "commtest repro ompi-offset-unsigned > repro.c\n"
     "commtest repro run.json coll.gatherv.sizes > repro.c\n"},
    {"ranktable",
     "commtest ranktable check hccl.json\n"
     "commtest ranktable hostfile hccl.json -o hosts\n"},
    {"check", "commtest ranktable check hccl.json --chip A3\n"},
    {"show", "commtest ranktable show hccl.json\n"},
    {"convert", "commtest ranktable convert hccl.json --to 1.0 -o clean.json\n"},
    {"hostfile", "commtest ranktable hostfile hccl.json --host-ip -o hosts\n"},
    {"generate", "commtest ranktable generate -n 16 --hostfile hosts -o hccl.json\n"},
};

}  // namespace

void add_examples(CLI::App& root) {
  for (std::vector<CLI::App*> apps = {&root}; !apps.empty();) {
    CLI::App& app = *apps.back();
    apps.pop_back();
    app.footer(
        fmt::format("Examples:\n{}\nExit status: 0 good, 1 a failure, 2 bad usage or input, "
                    "3 inconclusive.",
                    kExamples.at(app.get_name())));
    std::ranges::copy(app.get_subcommands({}), std::back_inserter(apps));
  }
}

}  // namespace commtest::cmd
