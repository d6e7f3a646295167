#include "inspector/page.hpp"

#include <sodium.h>

#include <nlohmann/json.hpp>

#include "inspector/verdict.hpp"

namespace inspector {
namespace {

using Json = nlohmann::json;

std::string base64(std::string_view bytes) {
  std::string text(sodium_base64_ENCODED_LEN(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                    bytes.size(), sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

Json summary_of(const Findings& findings, std::string_view title) {
  Json summary{{"title", title},
               {"verdict", verdict_on(findings)},
               {"length", findings.length},
               {"blockLength", block_milliseconds},
               {"differences", findings.shots.differences},
               {"names", findings.names.all()},
               {"causes", cause_words}};
  for (const char* list : {"players", "fields", "traffic", "levels", "blocks"}) summary[list] = Json::array();
  for (const Findings::Player& player : findings.players)
    summary["players"].push_back(
        {{"name", player.name}, {"firstSecond", player.first_second}, {"seconds", player.seconds.size()}});
  for (const auto& [name, field] : findings.fields)
    summary["fields"].push_back(
        {{"name", name}, {"count", field.corrections}, {"first", field.first}, {"byCause", field.by_cause}});
  for (const tb::TracedTraffic::Part& part : findings.traffic.sent)
    summary["traffic"].push_back({{"use", part.use}, {"name", part.name}, {"bytes", part.bytes}});
  for (const Findings::Level& level : findings.levels) summary["levels"].push_back(level.from);
  for (const auto& [number, block] : findings.blocks) summary["blocks"].push_back(number);
  return summary;
}

std::string timeline_of(const Findings& findings) {
  BlockWriter out;
  for (const Findings::Player& player : findings.players) {
    for (const auto& [ping, delay, loss, corrections] : player.seconds) {
      for (const std::uint16_t value : {ping, loss, delay, corrections}) out.number(value);
    }
  }
  return std::move(out.bytes);
}

}  // namespace

void write_page(const Findings& findings, std::string_view title,
                const std::function<void(std::string_view)>& write) {
  // Everything that came from the demo is in base64, so none of it can be taken for markup.
  const auto write_data = [&](const std::string& id, std::string_view bytes) {
    write("<script type=\"text/plain\" id=\"" + id + "\">" + base64(bytes) + "</script>\n");
  };
  write(page_markup());
  write_data("summary", summary_of(findings, title).dump(-1, ' ', false, Json::error_handler_t::replace));
  write_data("seconds", timeline_of(findings));
  for (std::size_t i = 0; i < findings.levels.size(); ++i)
    write_data("level-" + std::to_string(i), findings.levels[i].corners.bytes);
  for (const auto& [number, block] : findings.blocks)
    write_data("block-" + std::to_string(number), block.bytes);
  write("<script type=\"module\">\n");
  write(page_script());
  write("</script>\n");
}

}  // namespace inspector
