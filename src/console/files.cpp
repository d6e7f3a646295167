#include <tickback/files.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>
#include <utility>

namespace tb::files {
namespace {

using namespace std::string_view_literals;

enum class ByteOrder { little, big };

tl::unexpected<Error> fail_in(std::string_view name, std::string_view cause,
                              Error::Kind kind = Error::Kind::bad_input) {
  return fail(std::string(name).append(": ").append(cause), kind);
}

int last_line_of(std::string_view text) {
  return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

/// Without a mark, UTF-16 shows in the zero halves of its first two characters.
std::optional<ByteOrder> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return ByteOrder::little;
  if (bytes.starts_with("\xFE\xFF")) return ByteOrder::big;
  if (bytes.size() < 4) return std::nullopt;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return ByteOrder::little;
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return ByteOrder::big;
  return std::nullopt;
}

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
  std::size_t tail = 0;
  for (const char32_t limit : {0x80U, 0x800U, 0x10000U}) tail += code >= limit ? 1 : 0;
  text += static_cast<char>(lead[tail] | code >> (6 * tail));
  while (tail-- > 0) text += static_cast<char>(0x80 | (code >> (6 * tail) & 0x3F));
}

Result<std::string> from_utf16(std::string_view bytes, ByteOrder order, std::string_view name) {
  const auto take_unit = [&]() -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[0]);
    const char32_t second = static_cast<unsigned char>(bytes[1]);
    bytes.remove_prefix(2);
    return order == ByteOrder::big ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  while (bytes.size() >= 2) {
    char32_t code = take_unit();
    if (code >= 0xD800 && code < 0xE000) {
      const char32_t low = bytes.size() >= 2 ? take_unit() : 0;
      if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000) {
        return fail_at(name, last_line_of(text), "the UTF-16 text is damaged; save it as UTF-8");
      }
      code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
    }
    append_utf8(text, code);
  }
  if (!bytes.empty()) return fail_at(name, last_line_of(text), "the UTF-16 text ends within a character");
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t size = 0;
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') text[size++] = c == '\r' ? '\n' : c;
    previous = c;
  }
  text.resize(size);
}

Result<std::string> decode(std::string text, std::string_view name) {
  if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) {
    return fail_at(name, 1, "UTF-32 is not supported; save the file as UTF-8");
  }
  if (const std::optional<ByteOrder> order = utf16_order(text)) {
    Result<std::string> converted = from_utf16(text, *order, name);
    if (!converted) return converted;
    text = std::move(*converted);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  unify_line_ends(text);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    return fail_at(name, last_line_of({text.data(), zero}), "this is not a text file: it holds a zero byte");
  }
  return text;
}

Result<std::string> read_all(std::istream& stream, std::string_view name, std::size_t size_limit) {
  std::string bytes;
  std::array<char, 16384> block;
  while (stream) {
    stream.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > size_limit) {
      return fail_in(name, "it is larger than the limit of " + std::to_string(size_limit) + " bytes");
    }
  }
  if (stream.bad()) return fail_in(name, "reading it failed", Error::Kind::system);
  return bytes;
}

}  // namespace

Result<std::string> read_bytes(const std::string& path, std::size_t size_limit) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return fail_in(path, "this is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) return fail_in(path, "cannot open it: " + std::generic_category().message(errno));
  return read_all(file, path, size_limit);
}

Result<std::string> as_text(std::string bytes, std::string_view name) {
  return decode(std::move(bytes), name);
}

Result<std::string> read_text(const std::string& path, std::size_t size_limit) {
  return read_bytes(path, size_limit).and_then([&](std::string&& bytes) {
    return decode(std::move(bytes), path);
  });
}

Result<std::string> read_text(std::istream& stream, std::string_view name, std::size_t size_limit) {
  return read_all(stream, name, size_limit).and_then([&](std::string&& bytes) {
    return decode(std::move(bytes), name);
  });
}

tl::unexpected<Error> fail_at(std::string_view name, int line, std::string_view cause) {
  return fail_in(std::string(name).append(":").append(std::to_string(line)), cause);
}

}  // namespace tb::files
