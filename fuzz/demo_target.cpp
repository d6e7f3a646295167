// Demos and killcam clips. An input is either a file as it is, or its chunks in the clear, one to a record,
// which are compressed and given their checksums here.

#include <cstring>
#include <tickback/demo.hpp>
#include <tickback/lab.hpp>
#include <tickback/recorder.hpp>

#include "arena/arena.hpp"
#include "inspector/page.hpp"
#include "records.hpp"
#include "support/medley.hpp"
#include "tools/demo/chunk.hpp"

namespace tb::fuzz {
namespace {

/// A record holds this, and then the chunk's bytes.
struct ClearHeader {
  std::int32_t kind, first, last;
};

std::string seal_demo(std::string_view input) {
  std::vector<std::uint8_t> file;
  demo::append_preamble(file);
  for (const std::string& record : split_records(input)) {
    ClearHeader header{};
    if (record.size() < sizeof header) continue;
    std::memcpy(&header, record.data(), sizeof header);
    must(demo::append_chunk({static_cast<demo::ChunkKind>(header.kind),
                             Tick{header.first},
                             Tick{header.last},
                             {record.begin() + sizeof header, record.end()}},
                            file));
  }
  return to_text(file);
}

std::string unseal_demo(std::string_view file, std::size_t most_chunks) {
  Inputs records;
  for (Bytes rest = to_bytes(file).subspan(demo::preamble_size);
       !rest.empty() && records.size() < most_chunks;) {
    const demo::ChunkHeader stored = demo::ChunkHeader::read(rest).value();
    const std::size_t size = demo::ChunkHeader::size + stored.stored_size;
    const ClearHeader header{static_cast<std::int32_t>(stored.kind),
                             static_cast<std::int32_t>(stored.first.number),
                             static_cast<std::int32_t>(stored.last.number)};
    records.push_back(std::string(reinterpret_cast<const char*>(&header), sizeof header) +
                      to_text(demo::expand(rest.first(size)).value()));
    rest = rest.subspan(size);
  }
  return join_records(records);
}

bool watch(const Demo& demo, Game& game) {
  Result<Playback> playback = Playback::open(demo, game);
  if (!playback) return false;
  bool showed_anyone = false;
  for (int frame = 0; frame < 12 && playback->update(170ms); ++frame) {
    showed_anyone = !playback->view().hitboxes().shapes().empty() || showed_anyone;
    if (frame == 6) playback->follow(ClientId{1});
    if (frame == 8) playback->seek(playback->length() / 2);
    if (frame == 10) playback->follow({});
  }
  Result<Replay> replay = Replay::open(demo, game);
  for (int command = 0; replay && command < 200 && replay->next().value_or(false); ++command) {
    if (command % 16 == 0) static_cast<void>(replay->view().hitboxes());
  }
  return showed_anyone;
}

/// Keeps its one map whatever a demo holds, as parsing levels is another target's work.
class SettledArena final : public Game {
 public:
  SettledArena() {
    must(arena_.load(must(arena::pack_level({}, source_file("fuzz/seeds/cell.map"), "cell"))));
  }
  void describe(Types& types) const override { arena_.describe(types); }
  void step(Step& step) const override { arena_.step(step); }

 private:
  arena::LevelCache levels_{arena::Navigation::without};
  arena::Arena arena_{levels_};
};

bool open_demo(std::string_view input) {
  const std::string file = input.starts_with(demo::magic) ? std::string(input) : seal_demo(input);
  Result<Demo> demo = Demo::from_clip({file.begin(), file.end()});
  if (!demo) demo = Demo::open(scratch_file(file));
  if (!demo) return false;
  static_cast<void>(demo->summarise());
  if (const Result<inspector::Findings> findings = inspector::inspect(*demo))
    write_page(*findings, "fuzz", [](std::string_view /*text*/) {});
  int lines = 0;
  bool is_of_arena = false;
  static_cast<void>(demo->export_lines([&](std::string_view line) {
    require(line.find('\n') == std::string_view::npos, "an export has one record to a line");
    is_of_arena = is_of_arena || line.find("stop_speed") != std::string_view::npos;
    return ++lines < 40;
  }));
  static SettledArena arena;
  medley::Medley medley({.has_yard = true});
  return is_of_arena ? watch(*demo, arena) : watch(*demo, medley);
}

struct Fidgeter final : Pilot {
  Game& game() override { return medley; }
  void before_frame(Client& client, Time /*now*/) override {
    input = medley::fidget(input, client.view(), random);
    client.input(input);
  }

  medley::Medley medley{{.has_yard = true}};
  medley::Input input;
  Random random{1};
};

Inputs record_demos() {
  medley::Medley judge({.has_yard = true});
  std::array<Fidgeter, 2> pilots;
  Recorder recorder;
  Lab lab = must(Lab::create(judge, {.max_clients = 2, .tick_rate = 20}));
  const std::string path = scratch_file("");
  std::filesystem::remove(path);
  must(recorder.start(path));
  recorder.keep(2s);
  recorder.attach(lab.server());
  must(lab.add(pilots[0], Seat::with(40ms, 5ms, 0.1)));
  must(lab.add(pilots[1], {}, {.name = PlayerName("Ann"), .dead_reckon = true}));
  lab.run(1s);
  lab.server().retune(medley::Tuning{9});
  lab.server().broadcast(medley::Note{1, Text<120>("hello")});
  lab.run(500ms);
  const std::string clip = to_text(recorder.cut(ClientId{0}, 1s).get());
  must(lab.server().change_level(to_bytes("next")));
  lab.run(500ms);
  must(recorder.stop());
  const std::string file = source_file(path);
  return {clip, unseal_demo(clip, most_records), unseal_demo(file, most_records),
          unseal_demo(source_file("tests/tools/demo/arena-1.tbd"), 4)};
}

}  // namespace

const Target demo_target{"demo", open_demo, record_demos, true};

}  // namespace tb::fuzz
