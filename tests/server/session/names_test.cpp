#include <set>

#include "support/network.hpp"

namespace tb::test {
namespace {

using Names = std::vector<std::string>;

std::string name_at_server(const Network& net, const Network::Machine& machine) {
  return std::string(net.server.info(machine.client->id()).name.view());
}

/// What the server calls players who join in turn, and ask for these names.
Names names_given(const Names& asked) {
  Network net({.max_clients = static_cast<int>(asked.size()), .tick_rate = 20});
  for (const std::string& name : asked) {
    net.add({.name = PlayerName(name)});
    net.run(100ms);
  }
  net.run(500ms);
  Names given;
  for (const Network::Machine& machine : net.machines) given.push_back(name_at_server(net, machine));
  return given;
}

TEST(PlayerNames, TheLaterOfTwoThatLookAlikeIsNumbered) {
  EXPECT_EQ(names_given({"Twin", "Twin", "tWIN", "Tw\u200Bin", "Twin ", "Twin;", "Twin(2)"}),
            (Names{"Twin", "Twin(2)", "tWIN(3)", "Tw\u200Bin(4)", "Twin(5)", "Twin;(6)", "Twin(2)(2)"}));
  EXPECT_EQ(names_given({"Žofie", "žOFIE", "Юля", "ЮЛЯ", "Νίκος", "ΝΊΚΟΣ"}),
            (Names{"Žofie", "žOFIE(2)", "Юля", "ЮЛЯ(2)", "Νίκος", "ΝΊΚΟΣ(2)"}));
}

TEST(PlayerNames, OneThatDrawsAsNothingIsReplaced) {
  const Names blank{"",       "   ",          "\u00A0",       "\u200B",       "\u3164",     "\u115F\u1160",
                    "\uFFA0", "\u2800",       "\u0301\u20DD", " \u0E31",      "\u3000\t",   "\u202E\u202C",
                    "\uFE0F", "\u200D\u00AD", "\xFF\xC0\x80", "\xED\xA0\x80", "\U000E0041", "\";"};
  const Names given = names_given(blank);
  for (std::size_t i = 0; i < blank.size(); ++i) EXPECT_EQ(given[i], "Player " + std::to_string(i + 1));
  EXPECT_EQ(names_given({"player 2", ""}).back(), "Player 2(2)");
}

TEST(PlayerNames, RealScriptsAndEmojiStayWhole) {
  const Names real{"李明", "한글",    "مریم\u200Cجان",   "कुल",       "कूल", "น้ำ", "Zoe\u0308",
                   "Zoe",  "❤\uFE0F", "👩\u200D👩\u200D👧", "👍🏽", "👍",  "🇳🇿", "⠁",
                   "."};
  EXPECT_EQ(names_given(real), real);
}

TEST(PlayerNames, ALongOneMakesRoomForItsNumberBetweenWholeCharacters) {
  const std::string start(20, 'x');
  for (const auto& [end, kept] : {std::pair("abcdefghijkl", "abcdefghi"),
                                  {"éééééé", "éééé"},
                                  {"abcdefghe\u0301", "abcdefgh"},
                                  {"a👩\u200D🚀", "a"},
                                  {"abcd👍🏽", "abcd"},
                                  {"abcd🇳🇿", "abcd"}})
    EXPECT_EQ(names_given({start + end, start + end}), (Names{start + end, start + kept + "(2)"}));
}

TEST(PlayerNames, ACrowdOfOneNameIsAllToldApart) {
  const Names given = names_given(Names(70, std::string(32, 'x')));
  EXPECT_EQ(std::set(given.begin(), given.end()).size(), 70U);
}

TEST(PlayerNames, AKeyThatComesBackKeepsItsName) {
  Network net;
  const ClientConfig first{.key = SecretKey::generate(net.entropy), .name = PlayerName("Twin")};
  const ClientConfig second{.key = SecretKey::generate(net.entropy), .name = PlayerName("Twin")};
  Network::Machine& elder = net.add(first);
  net.run(1s);
  Network::Machine& younger = net.add(second);
  net.run(1s);
  net.connect(elder, first);  // As after a crash: the server still has the old connection.
  net.run(2s);
  EXPECT_EQ(name_at_server(net, elder), "Twin");

  elder.client->leave();
  net.run(2s);
  net.connect(younger, second);
  net.run(2s);
  EXPECT_EQ(name_at_server(net, younger), "Twin(2)");
}

}  // namespace
}  // namespace tb::test
