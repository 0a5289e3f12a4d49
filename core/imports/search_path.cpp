#include "core/imports/search_path.hpp"

#include <glob.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

#include "core/support/text.hpp"

namespace commtest::imports {
namespace {

std::vector<std::string> files_matching(const std::string& pattern) {
  glob_t found = {};
  glob(pattern.c_str(), 0, nullptr, &found);
  const std::span paths(found.gl_pathv, found.gl_pathc);
  std::vector<std::string> files(paths.begin(), paths.end());
  globfree(&found);
  return files;
}

}  // namespace

Folders expanded(Folders folders, const std::string& file) {
  const std::string origin = std::filesystem::path(file).parent_path();
  for (std::string& folder : folders) {
    for (const std::string_view word : {"$ORIGIN", "${ORIGIN}"}) {
      if (const auto at = folder.find(word); at != std::string::npos)
        folder.replace(at, word.size(), origin);
    }
  }
  return folders;
}

Folders users_folders() {
  const char* const list = std::getenv("LD_LIBRARY_PATH");
  return split_at(':', list == nullptr ? "" : list);
}

Folders system_folders() {
  Folders folders;
  std::vector<std::filesystem::path> files = {"/etc/ld.so.conf"};
  std::set<std::string> included;
  for (std::size_t i = 0; i < files.size(); ++i) {
    std::ifstream stream(files[i]);
    for (std::string line; std::getline(stream, line);) {
      std::istringstream words(line.substr(0, line.find('#')));
      std::string word;
      if (words >> word && word != "include") folders.push_back(word);
      while (line.starts_with("include") && words >> word) {
        for (const std::string& file : files_matching(files[i].parent_path() / word)) {
          if (included.insert(file).second) files.emplace_back(file);
        }
      }
    }
  }
  folders.insert(folders.end(), {"/lib64", "/usr/lib64", "/lib", "/usr/lib"});
  return folders;
}

}  // namespace commtest::imports
