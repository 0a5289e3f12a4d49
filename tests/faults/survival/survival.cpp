// Ways for a rank to stop. COMMTEST_FAULT is the way, COMMTEST_FAULT_RANK the rank, and
// COMMTEST_FAULT_IN the place: version, init, finalize, file (MPI_File_sync), or case
// (MPI_Allreduce with MPI_MINLOC on MPI_2INT, or a revoke). If COMMTEST_FAULT_PIPE names a FIFO,
// the rank writes its parent's id there first. Two ways stop nothing, and add to
// COMMTEST_FAULT_LOG: `census` a line about each rank, and `maps` the files that each has loaded.

#include <dlfcn.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>
#include <thread>

#include "tests/faults/fault.hpp"

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Hydra exits at an MPI_Abort, and drops what it has not yet read of the rank's output.
void wait_until_read(int fd) {
  int unread = 0;
  for (int turn = 0; turn < 5000 && ioctl(fd, FIONREAD, &unread) == 0 && unread > 0; ++turn)
    usleep(1000);
}

// The second crashes just as the first enters its handler. Two signals that are unblocked together
// are both taken, and the handler of the later one runs first.
void crash_in_two_threads() {
  static std::atomic<bool> has_first_crashed = false;
  std::thread([] {
    while (!has_first_crashed) usleep(1000);
    std::raise(SIGSEGV);
  }).detach();
  std::signal(SIGUSR2, [](int) {
    has_first_crashed = true;
    sleep(1);
  });
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  for (const int number : {SIGSEGV, SIGUSR2}) std::raise(number);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void strike(std::string_view place) {
  // From the launcher's variables, since MPI may not be up yet.
  const std::string rank = variable("OMPI_COMM_WORLD_RANK") + variable("PMI_RANK");
  if (variable("COMMTEST_FAULT_IN") != place || variable("COMMTEST_FAULT_RANK") != rank) return;
  std::fputs("the library's last words <&> \x01\xff\n", stderr);
  wait_until_read(STDERR_FILENO);
  if (const auto pipe = variable("COMMTEST_FAULT_PIPE"); !pipe.empty()) {
    std::ofstream(pipe) << getppid() << '\n';
  }
  if (fault::active("segfault")) std::raise(SIGSEGV);
  if (fault::active("segfault-in-two-threads")) crash_in_two_threads();
  if (fault::active("trap")) std::raise(SIGTRAP);
  if (fault::active("abort")) PMPI_Abort(MPI_COMM_WORLD, 3);
  if (fault::active("abort-with-0")) PMPI_Abort(MPI_COMM_WORLD, 0);
  if (fault::active("exit")) std::exit(0);
  if (fault::active("silent-exit")) _exit(0);
  if (fault::active("kill")) std::raise(SIGKILL);
  while (fault::active("hang")) pause();
}

// A death comes after the real call: Open MPI 5's mpirun can deadlock if a rank dies while another
// is still connecting to it.
template <class Init>
int initialise(Init init) {
  if (fault::active("hang")) strike("init");
  const int code = init();
  strike("init");
  if (fault::active("census")) {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::ofstream(variable("COMMTEST_FAULT_LOG"), std::ios::app)
        << host.data() << ',' << variable("OMPI_MCA_mpi_ft_enable") << ','
        << variable("OMPI_MCA_btl_tcp_links") << '\n';
  }
  if (fault::active("maps")) {
    std::ofstream(variable("COMMTEST_FAULT_LOG"), std::ios::app)
        << std::ifstream("/proc/self/maps").rdbuf();
  }
  return code;
}

}  // namespace

extern "C" {

int MPI_Init(int* argc, char*** argv) {
  return initialise([&] { return PMPI_Init(argc, argv); });
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return initialise([&] { return PMPI_Init_thread(argc, argv, required, provided); });
}

int MPI_Get_library_version(char* version, int* length) {
  strike("version");
  return PMPI_Get_library_version(version, length);
}

int MPI_Finalize() {
  strike("finalize");
  return PMPI_Finalize();
}

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  if (op == MPI_MINLOC && type == MPI_2INT && send != MPI_IN_PLACE) strike("case");
  return PMPI_Allreduce(send, receive, count, type, op, comm);
}

int MPI_File_sync(MPI_File file) {
  strike("file");
  return PMPI_File_sync(file);
}

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
int MPIX_Comm_revoke(MPI_Comm comm) {
  strike("case");
  return reinterpret_cast<int (*)(MPI_Comm)>(dlsym(RTLD_NEXT, "PMPIX_Comm_revoke"))(comm);
}
#endif
}
