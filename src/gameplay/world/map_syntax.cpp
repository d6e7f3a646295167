#include "gameplay/world/map_syntax.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "gameplay/world/map_lexer.hpp"
#include "gameplay/world/map_number.hpp"
#include "gameplay/world/vec3d.hpp"

namespace tb::world {
namespace {

constexpr std::size_t max_entities = 32'768;
constexpr std::size_t max_keys = 262'144;
/// Finding a key takes time in proportion to this, and may be done once for each other entity.
constexpr std::size_t max_keys_of_an_entity = 1024;
constexpr std::size_t max_brushes = 65'536;
constexpr std::size_t max_faces = 400'000;
constexpr std::size_t max_string_size = 4096;
/// The points that give a plane need not be corners, so they may lie farther out than a brush.
constexpr double max_point = 1e6;

bool is_word(std::string_view token) { return !token.empty() && token.find_first_of("(){}") != 0; }

std::string_view unquoted(std::string_view token) {
  if (token.starts_with('"')) token.remove_prefix(1);
  if (token.ends_with('"')) token.remove_suffix(1);
  return token;
}

std::uint32_t flags_in(std::string_view word) {
  const double flags = to_number(word).value_or(0);
  return std::abs(flags) < 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(flags)) : 0;
}

/// Keeps the first error. After one, every loop ends and what is read no longer matters.
class Parser {
 public:
  Parser(std::string_view text, FileWarnings& warnings) : lexer_(text), warnings_(warnings) {}

  Result<MapSource> run() {
    while (!error_ && !lexer_.peek().empty()) {
      expect("{", "'{' to open an entity");
      check_limit(source_.entities.size() + 1, max_entities, "entities");
      source_.entities.push_back(entity());
    }
    if (error_) return fail(std::move(*error_));
    return std::move(source_);
  }

 private:
  EntitySource entity() {
    EntitySource source{{{}, lexer_.line()}};
    for (int key_line = 0; !error_;) {
      const std::string_view token = lexer_.next();
      if (token == "}") break;
      if (token == "{") {
        shape(source);
      } else if (token.starts_with('"')) {
        key_line = lexer_.line();
        key(token, source.entity);
      } else if (!token.empty() && lexer_.line() == key_line) {
        warnings_.add(key_line, "what follows the key's value is ignored");
        lexer_.skip_line();
      } else {
        unexpected(token,
                   "a key, a brush or '}' to close the entity of line " + std::to_string(source.entity.line));
      }
    }
    return source;
  }

  void key(std::string_view name, MapEntity& entity) {
    check_limit(++keys_, max_keys, "keys");
    check_limit(entity.keys.size() + 1, max_keys_of_an_entity, "keys in one entity");
    const int line = lexer_.line();
    if (lexer_.next_line() != line || !is_word(lexer_.peek()))
      return warnings_.add(line, "the key " + quoted(unquoted(name)) + " has no value");
    const std::string_view value = lexer_.next();
    if (value.starts_with('"') && (value.size() == 1 || !value.ends_with('"')))
      warnings_.add(line, "the value has no closing quote");
    if (std::max(name.size(), value.size()) > max_string_size + 2)
      return warnings_.add(line, "a key or value of more than 4096 characters is left out");
    entity.keys.push_back({lower_case(unquoted(name)), std::string(unquoted(value)), line});
  }

  /// A brush, a brush primitive or a patch, after its opening brace.
  void shape(EntitySource& entity) {
    check_limit(++brushes_, max_brushes, "brushes");
    const int line = lexer_.line();
    if (!is_word(lexer_.peek())) return brush(line, false, entity);
    const std::string kind = lower_case(lexer_.next().substr(0, 16));
    expect("{", "'{' after " + quoted(kind));
    source_.has_primitives = true;
    if (kind == "brushdef") {
      brush(line, true, entity);
    } else if (kind.starts_with("patchdef")) {
      patch(line, entity);
    } else {
      warnings_.list(line, "shapes of an unknown kind are left out", kind);
      skip_to("{", "}");
    }
    expect("}", "'}' to close the brush of line " + std::to_string(line));
  }

  void brush(int line, bool is_primitive, EntitySource& entity) {
    BrushSource source{line};
    std::string_view token;
    while (!error_ && (token = lexer_.next()) == "(") face(is_primitive, source);
    if (token != "}") unexpected(token, "a face or '}' to close the brush of line " + std::to_string(line));
    entity.brushes.push_back(std::move(source));
  }

  /// Its first bracket has been read.
  void face(bool is_primitive, BrushSource& source) {
    check_limit(++faces_, max_faces, "faces");
    const int line = lexer_.line();
    std::array<std::optional<Vec3d>, 3> points;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i > 0) expect("(", "'(' to open a point");
      points[i] = point();
      expect(")", "')' after three coordinates");
    }
    if (is_primitive) {
      expect("(", "'(' to open the texture's matrix");
      skip_to("(", ")");
    }
    Paint paint = paint_of_face(is_primitive);
    const auto& [a, b, c] = points;
    if (!a || !b || !c)
      return warnings_.add(line,
                           "a face with a coordinate that is not a number within +/-1000000 is left out");
    const Vec3d normal = cross(*a - *b, *c - *b);
    if (length(normal) < 1e-9)
      return warnings_.add(line, "a face whose three points lie on one line is left out");
    source.planes.push_back(plane_through(*b, normal));
    if (source.paints.empty() || source.paints.back() != paint) source.paints.push_back(std::move(paint));
  }

  std::optional<Vec3d> point() {
    std::array<double, 3> parts{};
    bool is_sound = true;
    for (double& part : parts) {
      const std::string_view token = lexer_.next();
      if (!is_word(token)) unexpected(token, "a coordinate");
      part = to_number(token).value_or(2 * max_point);
      is_sound = is_sound && std::abs(part) <= max_point;
    }
    return is_sound ? std::optional(Vec3d{parts[0], parts[1], parts[2]}) : std::nullopt;
  }

  /// The numbers that place a texture are only counted. Editors write all kinds of things there, such as
  /// `-1.#IND`.
  Paint paint_of_face(bool is_primitive) {
    Paint paint{texture()};
    // Valve 220 has two axes of four numbers in square brackets, where the standard format has two offsets.
    const std::size_t placement = is_primitive ? 0 : lexer_.peek() == "[" ? 15 : 5;
    std::size_t count = 0;
    for (MapLexer ahead = lexer_; !error_; lexer_ = ahead, ++count) {
      const std::string_view token = ahead.next();
      if (!is_word(token) || token.starts_with('"')) break;
      if (count == placement) paint.contents = flags_in(token);
      if (count == placement + 1) paint.surface = flags_in(token);
    }
    const std::size_t extra = count - std::min(count, placement);
    source_.extra_numbers = std::max(source_.extra_numbers, extra);
    if (extra < 3) paint.contents = paint.surface = 0;
    return paint;
  }

  /// Some editors leave the quotes off a name that has spaces.
  std::string texture() {
    std::string name = lower_case(unquoted(lexer_.next_name()));
    const auto goes_on = [](std::string_view token) {
      return is_word(token) && token.find_first_of("[+-.0123456789") != 0 && token != "nan" && token != "inf";
    };
    while (name.size() <= max_string_size && goes_on(lexer_.peek()) && lexer_.next_line() == lexer_.line())
      name.append(" ").append(lower_case(lexer_.next()));
    check_limit(name.size(), max_string_size, "characters in a texture name");
    return name;
  }

  void patch(int line, EntitySource& entity) {
    PatchSource source{line, {lower_case(unquoted(lexer_.next_name()).substr(0, max_string_size))}};
    expect("(", "'(' to open the patch's size");
    skip_to("(", ")");
    expect("(", "'(' to open the patch's points");
    bool is_sound = true;
    while (opens_group()) {
      std::vector<Vec3d>& row = source.patch.rows.emplace_back();
      while (opens_group()) {
        const std::optional<Vec3d> control = point();
        is_sound = is_sound && control;
        row.push_back(control.value_or(Vec3d{}));
        skip_to("(", ")");
      }
    }
    skip_to("{", "}");
    if (!is_sound || !source.patch.is_sound())
      return warnings_.add(line,
                           "a patch whose points are not an odd-sized grid within +/-65536 is left out");
    entity.patches.push_back(std::move(source));
  }

  /// Reads the bracket that opens the next group of a list, or the one that closes the list.
  bool opens_group() {
    const std::string_view token = lexer_.next();
    if (token != "(" && token != ")") unexpected(token, "a bracket in the patch");
    return !error_ && token == "(";
  }

  /// Reads past the bracket that closes one that has been read.
  void skip_to(std::string_view open, std::string_view close) {
    for (int depth = 1; depth > 0 && !error_;) {
      const std::string_view token = lexer_.next();
      if (token.empty()) unexpected(token, quoted(close));
      depth += token == open ? 1 : token == close ? -1 : 0;
    }
  }

  void expect(std::string_view wanted, std::string_view description) {
    const std::string_view token = lexer_.next();
    if (token != wanted) unexpected(token, description);
  }

  void unexpected(std::string_view token, std::string_view wanted) {
    refuse(std::string("expected ").append(wanted) + ", but found " +
           (token.empty() ? "the end of the file" : quoted(token)));
  }

  void check_limit(std::size_t count, std::size_t limit, const char* what) {
    if (count > limit) refuse("more than " + std::to_string(limit) + " " + what);
  }

  void refuse(std::string_view cause) {
    if (!error_) error_ = located(warnings_.file_name(), lexer_.line(), cause);
  }

  MapLexer lexer_;
  FileWarnings& warnings_;
  MapSource source_;
  std::optional<std::string> error_;
  std::size_t keys_ = 0, brushes_ = 0, faces_ = 0;
};

}  // namespace

Result<MapSource> read_map_source(std::string_view text, FileWarnings& warnings) {
  return Parser(text, warnings).run();
}

}  // namespace tb::world
