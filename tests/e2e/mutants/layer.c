// A PMPI layer for any library: it needs no mpi.h. layer.py writes functions.inc.
//
// COMMTEST_MUTANT, as in "error MPI_Send", changes one function. COMMTEST_TRACE names a folder, in
// which each job leaves its spec and the functions that each of its steps called.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// MPI_ERR_OTHER in Open MPI, MPI_ERR_INTERN in MPICH's family.
enum { kError = 16 };

enum Kind { kNone, kNothing, kReturnsError, kCrash, kHang };

struct Function {
  const char* name;
  void* real;
  enum Kind kind;
  int traced;  // the value of *stage at its last line in the trace
};

static const char* mutant;
static int calls_file = -1;
static int input_file = -1;
// Shared by the ranks of a job: 1 until the first case, and then 2 more than the step.
static volatile int* stage;

static int open_trace(const char* folder, unsigned long job, const char* suffix, int flags) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%lx.%s", folder, job, suffix);
  const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | flags, 0600);
  if (file < 0) abort();
  return file;
}

// The last argument of a worker is its job's spec, which no other job has.
__attribute__((constructor)) static void start(int argc, char** argv) {
  mutant = getenv("COMMTEST_MUTANT");
  const char* const folder = getenv("COMMTEST_TRACE");
  if (folder == NULL || argc < 3 || strcmp(argv[1], "worker") != 0) return;

  const char* const spec = argv[argc - 1];
  unsigned long job = 0;
  for (const char* c = spec; *c != '\0'; ++c) job = job * 131 + (unsigned char)*c;
  const int spec_file = open_trace(folder, job, "spec", 0);
  dprintf(spec_file, "%s", spec);
  close(spec_file);

  const int stage_file = open_trace(folder, job, "stage", 0);
  if (ftruncate(stage_file, sizeof *stage) != 0) abort();
  stage = mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE, MAP_SHARED, stage_file, 0);
  if (stage == MAP_FAILED) abort();
  close(stage_file);
  if (*stage == 0) *stage = 1;
  calls_file = open_trace(folder, job, "calls", O_APPEND);
  input_file = open_trace(folder, job, "input", O_APPEND);
}

// The start of a step is in the journal before any rank goes ahead.
ssize_t write(int file, const void* bytes, size_t count) {
  static ssize_t (*next)(int, const void*, size_t);
  if (next == NULL) next = dlsym(RTLD_NEXT, "write");
  if (stage != NULL && file == STDOUT_FILENO) {
    char line[128] = {0};
    memcpy(line, bytes, count < sizeof line ? count : sizeof line - 1);
    int step = 0;
    if (sscanf(line, "%*s S %*d %d", &step) == 1) *stage = step + 2;
  }
  return next(file, bytes, count);
}

// A long spec comes on standard input.
ssize_t read(int file, void* bytes, size_t count) {
  static ssize_t (*next)(int, void*, size_t);
  if (next == NULL) next = dlsym(RTLD_NEXT, "read");
  const ssize_t got = next(file, bytes, count);
  if (stage != NULL && file == STDIN_FILENO && got > 0) write(input_file, bytes, got);
  return got;
}

static enum Kind kind_of(const char* name) {
  static const char* const kinds[] = {
      [kNothing] = "nothing", [kReturnsError] = "error", [kCrash] = "crash", [kHang] = "hang"};
  char text[128];
  for (enum Kind kind = kNothing; mutant != NULL && kind <= kHang; ++kind) {
    snprintf(text, sizeof text, "%s %s", kinds[kind], name);
    if (strcmp(text, mutant) == 0) return kind;
  }
  return kNone;
}

static void enter(struct Function* function, const char* real_name) {
  if (function->real == NULL) {
    function->kind = kind_of(function->name);
    function->real = dlsym(RTLD_DEFAULT, real_name);
  }
  if (stage != NULL && function->traced != *stage) {
    function->traced = *stage;
    dprintf(calls_file, "%d %s\n", function->traced - 2, function->name);
  }
  if (function->kind == kCrash) {
    raise(SIGSEGV);
    // A handler has returned, and a real fault would now repeat.
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
  }
  while (function->kind == kHang) pause();
}

// Every argument of MPI is an integer or an address, and no function has more than these. Those
// that the caller did not pass are read from its registers and its stack, and never used.
#define ARGUMENTS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n

// The mutant that returns an error does its work first, so only a check of the code can catch it.
#define FUNCTION(Result, name)                                                       \
  Result name(ARGUMENTS(long)) {                                                     \
    static struct Function function = {#name};                                       \
    enter(&function, "P" #name);                                                     \
    if (function.kind == kNothing) return 0;                                         \
    const Result result = ((Result (*)(ARGUMENTS(long)))function.real)(ARGUMENTS()); \
    return function.kind == kReturnsError ? kError : result;                         \
  }

#include "functions.inc"
