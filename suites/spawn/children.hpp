#pragma once

#include <string>
#include <vector>

#include "suites/spawn/link.hpp"

// Spawned processes are workers that do what their parents order. They check with a Context of
// their own, and the first parent adopts what they find.
namespace commtest::suites::spawn {

// The command and the arguments that start one.
class ChildProgram {
 public:
  explicit ChildProgram(std::vector<std::string> arguments);
  ChildProgram(const ChildProgram&) = delete;
  ChildProgram& operator=(const ChildProgram&) = delete;

  char* command() { return words_.front().data(); }
  char** argv() { return pointers_.data(); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

// What a child says of itself.
struct Origin {
  std::string arguments;  // as show() gives them
  std::string folder;
  std::string appnum;  // empty if it has none
};

// All members are collective over the parents, who must end with dismiss().
class Children {
 public:
  // Takes over `inter`, from a call over `parents`.
  Children(Context& t, MPI_Comm inter, MPI_Comm parents);

  const Link& link() const { return link_; }

  // For the first parent, by the children's ranks. They also check their parent and their world.
  std::vector<Origin> introduce();

  void share(const Use& use);  // one of uses()
  void let_spawn();            // the children have a child of their own
  void disconnect(Traffic traffic);

  void dismiss();

 private:
  void order(const std::string& what);
  std::vector<harness::Outcome> collect();

  Context& t_;
  MPI_Comm inter_;
  MPI_Comm line_ = MPI_COMM_NULL;  // for orders and reports
  Link link_;
};

// Collective over `parents`: spawns one process, exchanges messages with it and dismisses it.
void spawn_briefly(Context& t, MPI_Comm parents);

}  // namespace commtest::suites::spawn
