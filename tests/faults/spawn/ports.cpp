// Misbehaviour of ports and of published names.
#include <cstring>
#include <map>
#include <string>

#include "tests/faults/fault.hpp"

using namespace fault;

namespace {

constexpr const char* kPadded = "port-names-are-longest";
constexpr std::string_view kPadding = " padded to the limit ";

// A port as the library knows it. Only the root's argument is significant, so only it may be read.
class Port {
 public:
  Port(const char* name, bool significant) : given_(name) {
    if (!active(kPadded) || !significant || name == nullptr) return;
    const std::string_view text = name;
    plain_ = text.substr(0, text.find(kPadding));
  }

  const char* name() const { return plain_.empty() ? given_ : plain_.c_str(); }

 private:
  const char* given_;
  std::string plain_;
};

}  // namespace

int MPI_Open_port(MPI_Info info, char* name) {
  constexpr std::size_t kLongest = MPI_MAX_PORT_NAME - 1;
  const int code = PMPI_Open_port(info, name);
  if (active(kPadded) && code == MPI_SUCCESS && std::strlen(name) + kPadding.size() <= kLongest) {
    std::string padded = std::string(name).append(kPadding);
    padded.resize(kLongest, '.');
    std::memcpy(name, padded.c_str(), kLongest + 1);
  }
  return code;
}

int MPI_Close_port(const char* name) { return PMPI_Close_port(Port(name, true).name()); }

int MPI_Comm_accept(const char* name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* inter) {
  return PMPI_Comm_accept(Port(name, rank_in(comm) == root).name(), info, root, comm, inter);
}

int MPI_Comm_connect(const char* name, MPI_Info info, int root, MPI_Comm comm, MPI_Comm* inter) {
  const bool is_root = rank_in(comm) == root;
  if (!active("connect-ranks-root-first") || root <= 0 || root >= size_of(comm)) {
    return PMPI_Comm_connect(Port(name, is_root).name(), info, root, comm, inter);
  }
  MPI_Comm reordered = MPI_COMM_NULL;
  PMPI_Comm_split(comm, 0, is_root ? 0 : 1, &reordered);
  const int code = PMPI_Comm_connect(name, info, 0, reordered, inter);
  PMPI_Comm_free(&reordered);
  return code;
}

int MPI_Lookup_name(const char* service, MPI_Info info, char* port) {
  static std::map<std::string, std::string> cache;
  if (!active("lookup-is-cached") || service == nullptr)
    return PMPI_Lookup_name(service, info, port);
  if (const auto known = cache.find(service); known != cache.end()) {
    std::memcpy(port, known->second.c_str(), known->second.size() + 1);
    return MPI_SUCCESS;
  }
  const int code = PMPI_Lookup_name(service, info, port);
  if (code == MPI_SUCCESS) cache[service] = port;
  return code;
}
