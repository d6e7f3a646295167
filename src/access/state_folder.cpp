#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <tickback/files.hpp>
#include <tickback/state_folder.hpp>

#include "access/file_writer.hpp"
#include "access/filter_file.hpp"
#include "console/text.hpp"

namespace tb {
namespace {

using access::FilterFile;

Result<FilterFile> read_filters(const std::string& path) {
  if (!access::is_taken(path)) return FilterFile::parse(FilterFile::blank(), path);
  return files::read_text(path, FilterFile::size_limit).and_then([&](const std::string& text) {
    return FilterFile::parse(text, path);
  });
}

/// `edit` returns whether it changed anything, and so does this.
Result<bool> edit_filters(const std::string& path, const std::function<bool(FilterFile&)>& edit) {
  const Result<access::FileWriter> writer = access::FileWriter::lock(path);
  if (!writer) return fail(writer.error());
  Result<FilterFile> file = read_filters(path);
  if (!file) return fail(file.error());
  if (!edit(*file)) return false;

  // Nothing is saved that the next start would refuse.
  const std::string text = file->text();
  if (text.size() > FilterFile::size_limit) return fail(path + ": the file would grow past 64 MiB");
  if (const Result<Filters> readable = access::parse_filters(text, path); !readable)
    return fail(readable.error());
  return writer->write(text, access::FileWriter::Readers::anyone).map([] { return true; });
}

/// Differs whenever the file does.
std::array<std::int64_t, 4> stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {-1, errno, 0, 0};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace

Result<StateFolder> StateFolder::open(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty()) return fail("the state folder needs a name");
  std::error_code error;
  if (fs::is_directory(path, error)) return StateFolder(path);
  if (fs::exists(path, error)) return fail(path + ": this is a file, not a folder");
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  if (error) return access::system_failure(path, "cannot create the state folder", error.value());
  return StateFolder(path);
}

Result<SecretKey> StateFolder::key(std::string_view name, const Entropy& entropy) const {
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string_view::npos) {
    return fail(console::echo(name) +
                " cannot name a key: use small letters, digits, dashes and underscores");
  }
  const std::string path = std::filesystem::path(path_) / (std::string(name) + ".key");
  if (!access::is_taken(path)) {
    // Another process may get there first, and then its key is the one.
    const Result<> saved = save_key(path, SecretKey::generate(entropy));
    if (!saved && saved.error().kind == Error::Kind::system) return fail(saved.error());
  }
  return load_key(path);
}

std::string StateFolder::filters_path() const { return std::filesystem::path(path_) / "filters.txt"; }

Result<bool> StateFolder::refresh(Filters& filters) {
  const std::string path = filters_path();
  const auto stamp = stamp_of(path);
  if (std::exchange(filters_seen_, stamp) == stamp) return false;
  Result<Filters> loaded = read_filters(path).and_then(&FilterFile::filters);
  if (!loaded) return fail(loaded.error());
  filters = std::move(*loaded);
  return true;
}

Result<> StateFolder::add_rule(FilterSide side, const FilterRule& rule) const {
  const auto add = [&](FilterFile& file) {
    file.add(side, rule);
    return true;
  };
  return edit_filters(filters_path(), add).map([](bool /*changed*/) {});
}

Result<bool> StateFolder::remove_rule(FilterSide side, const FilterSubject& subject) const {
  return edit_filters(filters_path(), [&](FilterFile& file) { return file.remove(side, subject); });
}

Result<std::size_t> StateFolder::remove_expired_rules(WallTime now) const {
  std::size_t count = 0;
  const auto remove = [&](FilterFile& file) {
    count = file.remove_expired(now);
    return count > 0;
  };
  return edit_filters(filters_path(), remove).map([&](bool /*changed*/) { return count; });
}

}  // namespace tb
