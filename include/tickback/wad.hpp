#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tickback/doom.hpp>
#include <tickback/export.hpp>
#include <tickback/map.hpp>
#include <tickback/result.hpp>
#include <vector>

// Levels in the Doom, Hexen and UDMF formats. The `bytes` of a WAD need not be trusted, and `file_name` only
// goes into messages, which read `file: level: LUMP: cause`. A `level` matches in any letter case; an empty
// one means the first.

namespace tb {

class MovingWorld;

/// A level's sectors and lines. They never change, and may be queried from many threads at once.
struct Sectors;

struct WadLevel {
  std::string name;
  /// Its `worldspawn` holds the brushes that stand still. Each thing follows as an entity of class `thing`,
  /// with the keys `type`, `flags` (as Doom has them) and `origin`, which is that of its feet.
  Map map;
  std::shared_ptr<const Sectors> sectors;
};

/// Whether the bytes start as a WAD does.
[[nodiscard]] TB_API bool is_wad(std::string_view bytes);
/// Lists the levels in the file's order, each once.
[[nodiscard]] TB_API Result<std::vector<std::string>> wad_level_names(std::string_view bytes,
                                                                      std::string_view file_name);
/// A WAD of just the lumps that `parse_wad_level` reads, for a server to send. Their contents are not
/// checked.
[[nodiscard]] TB_API Result<std::string> extract_wad_level(std::string_view bytes, std::string_view level,
                                                           std::string_view file_name);
[[nodiscard]] TB_API Result<WadLevel> parse_wad_level(std::string_view bytes, std::string_view level,
                                                      std::string_view file_name);

/// A `doom::Terrain` that uses a level's sectors and lines, as the original does. On a level with slopes, 3D
/// floors or bridges, it sweeps the brushes as a `doom::SweptTerrain` does. Make one for each command.
class TB_API SectorTerrain : public doom::Terrain {
 public:
  /// `movers` is made from the same level's map; without it, doors and lifts are at rest. All three
  /// arguments must outlive this.
  explicit SectorTerrain(const Sectors& sectors, const MovingWorld* movers = nullptr,
                         std::span<const Bounds> solid_actors = {})
      : Terrain(solid_actors), sectors_(&sectors), movers_(movers) {}

  [[nodiscard]] doom::Room room(const doom::Probe& probe) const override;
  [[nodiscard]] std::optional<doom::Contact> contact(const doom::Probe& probe,
                                                     Vec3 displacement) const override;
  [[nodiscard]] doom::Surface surface(const doom::Probe& probe) const override;
  [[nodiscard]] int water_level(const doom::Probe& probe, float eye) const override;

 private:
  const Sectors* sectors_;
  const MovingWorld* movers_;
};

}  // namespace tb
