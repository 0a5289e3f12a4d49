#include "core/imports/elf_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <memory>
#include <system_error>

#include "core/support/descriptor.hpp"
#include "core/support/files.hpp"
#include "core/support/text.hpp"

namespace commtest::imports {
namespace {

constexpr const char* kTruncated = "is truncated: its headers name parts beyond its end";

NoProgram damage() { return NoProgram(fmt::format("is a damaged ELF file: {}", elf_errmsg(-1))); }

template <class T>
T* sound(T* result) {
  if (result == nullptr) throw damage();
  return result;
}

// Returns whether it has a dynamic segment.
bool read_segments(Elf* elf, std::uint64_t file_bytes, ElfFile& file) {
  std::size_t count = 0;
  if (elf_getphdrnum(elf, &count) != 0) throw NoProgram(kTruncated);
  bool is_dynamic = false;
  for (std::size_t i = 0; i < count; ++i) {
    GElf_Phdr segment;
    sound(gelf_getphdr(elf, static_cast<int>(i), &segment));
    if (segment.p_filesz > 0 &&
        (segment.p_offset > file_bytes || segment.p_filesz > file_bytes - segment.p_offset))
      throw NoProgram(kTruncated);
    file.is_executable = file.is_executable || segment.p_type == PT_INTERP;
    is_dynamic = is_dynamic || segment.p_type == PT_DYNAMIC;
  }
  return is_dynamic;
}

void read_dynamic_entries(Elf* elf, Elf_Data* data, std::size_t strings, ElfFile& file) {
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr && entry.d_tag != DT_NULL; ++i) {
    const auto text = [&] { return sound(elf_strptr(elf, strings, entry.d_un.d_val)); };
    if (entry.d_tag == DT_NEEDED) file.needed.emplace_back(text());
    if (entry.d_tag == DT_RPATH) file.rpath = split_at(':', text());
    if (entry.d_tag == DT_RUNPATH) file.runpath = split_at(':', text());
  }
}

// Returns whether it imports a function that looks symbols up.
bool read_symbols(Elf* elf, Elf_Data* data, std::size_t strings, ElfFile& file) {
  bool looks_up = false;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    const char* const name = sound(elf_strptr(elf, strings, symbol.st_name));
    const bool is_imported = symbol.st_shndx == SHN_UNDEF;
    if (strcasestr(name, "mpi") != nullptr) {
      (is_imported ? file.imported : file.defined).emplace_back(name);
    } else if (is_imported && std::string_view(name).starts_with("dl")) {
      file.opens_libraries = file.opens_libraries || matches_any(name, {"dlopen", "dlmopen"});
      looks_up = looks_up || matches_any(name, {"dlsym", "dlvsym"});
    }
  }
  return looks_up;
}

// A linker may keep a text as the tail of a longer one, so only the end of a name is certain.
std::vector<std::string> function_names_in(const Elf_Data& data) {
  std::vector<std::string> names;
  if (data.d_buf == nullptr) return names;
  const std::string_view bytes(static_cast<const char*>(data.d_buf), data.d_size);
  for (auto at = bytes.find("MPI"); at != std::string_view::npos;) {
    const auto* const end = std::find_if(bytes.begin() + at, bytes.end(), [](unsigned char letter) {
      return std::isalnum(letter) == 0 && letter != '_';
    });
    const std::string name(bytes.begin() + at, end);
    if (end != bytes.end() && *end == '\0' && matches_any(name, {"MPI_?[a-z]*", "MPIX_?[a-z]*"}))
      names.push_back(name);
    at = bytes.find("MPI", at + name.size());
  }
  return names;
}

void read_sections(Elf* elf, ElfFile& file) {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) throw damage();
  bool has_symbols = false;
  bool looks_up = false;
  Elf_Scn* texts = nullptr;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    sound(gelf_getshdr(section, &header));
    const char* const name = elf_strptr(elf, names, header.sh_name);
    if (name != nullptr && std::string_view(name) == ".rodata") texts = section;
    if (header.sh_type == SHT_DYNAMIC)
      read_dynamic_entries(elf, sound(elf_getdata(section, nullptr)), header.sh_link, file);
    if (header.sh_type != SHT_DYNSYM) continue;
    has_symbols = true;
    looks_up = read_symbols(elf, sound(elf_getdata(section, nullptr)), header.sh_link, file);
  }
  if (looks_up && texts != nullptr)
    file.spelt_out = function_names_in(*sound(elf_getdata(texts, nullptr)));
  if (!has_symbols) file.kind = ElfFile::Kind::stripped_of_sections;
}

}  // namespace

ElfFile read_elf_file(const std::string& path) {
  const Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat facts = {};
  if (descriptor.get() < 0 || fstat(descriptor.get(), &facts) != 0)
    throw NoProgram("cannot be read: " + std::generic_category().message(errno));
  if (!S_ISREG(facts.st_mode)) throw NoProgram("is not a regular file");
  const std::string start = read_bytes(descriptor.get(), SELFMAG);
  if (start.starts_with("#!")) return {ElfFile::Kind::script};
  if (start != ELFMAG) throw NoProgram("is neither an ELF program or library nor a script with #!");

  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  GElf_Ehdr header;
  if (gelf_getehdr(elf.get(), &header) == nullptr)
    throw NoProgram("is truncated or damaged in its ELF header");
  if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
    throw NoProgram("is an object or core file, and no linked program");
  const auto bytes = static_cast<std::uint64_t>(facts.st_size);
  if (header.e_shoff > bytes ||
      std::uint64_t{header.e_shnum} * header.e_shentsize > bytes - header.e_shoff)
    throw NoProgram(kTruncated);

  ElfFile file = {.machine = header.e_machine, .word_class = header.e_ident[EI_CLASS]};
  if (read_segments(elf.get(), bytes, file)) {
    read_sections(elf.get(), file);
  } else {
    file.kind = ElfFile::Kind::static_program;
  }
  return file;
}

}  // namespace commtest::imports
