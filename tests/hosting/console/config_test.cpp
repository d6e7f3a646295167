#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tickback/console.hpp>

// Configs that were written for other engines, and those of format 1 that must not change their meaning.

namespace tb {
namespace {

struct AConfig : testing::Test {
  AConfig() {
    Settings& settings = console.settings();
    settings.add("hostname", hostname, 64, "");
    settings.traits("hostname").aliases = {"sv_hostname"};
    settings.add("password", password, 16, "");
    settings.traits("password") = {.secret = true, .aliases = {"g_password", "sv_password"}};
    settings.add("max_players", max_players, 1, 64, "");
    settings.traits("max_players").aliases = {"sv_maxclients"};
    settings.add("frag_limit", frag_limit, 0, 100, "");
    settings.add("teams", teams, "");
    settings.traits("teams").aliases = {"teamplay"};
    console.add({"ban", "WHO [NOTE...]", "", [this](Console::Arguments words) {
                   notes += words.back() + "|";
                   return Console::Output();
                 }});
    console.add({"map", "NAME", "",
                 [](Console::Arguments /*name*/) { return Console::Output(fail("no such map")); }});
    std::string name = testing::TempDir() + "config-XXXXXX";
    folder = mkdtemp(name.data());
  }
  ~AConfig() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(folder / name) << text;
    std::filesystem::permissions(folder / name, std::filesystem::perms::owner_all);
    return (folder / name).string();
  }

  /// The error, or nothing.
  std::string failure_of(std::string_view text) {
    log.clear();
    const Console::Output output = console.exec(write("a.cfg", text));
    return output ? "" : output.error().message;
  }

  std::string hostname_after(std::string_view text) {
    hostname.clear();
    EXPECT_EQ(failure_of(text), "") << text;
    return hostname;
  }

  std::string hostname, password, notes, log;
  int max_players = 64, frag_limit = 0;
  bool teams = false;
  std::filesystem::path folder;
  Console console{[this](const LogRecord& record) { log += record.text() + "\n"; }};
};

TEST_F(AConfig, TakesAValueInEachEnginesWay) {
  for (const char* line :
       {R"(seta sv_hostname "My Server")", "SETS SV_HostName My Server", R"(setu hostname "My Server";)",
        "hostname My Server", R"(set hostname "My Server" s)",
        R"(set sv_hostname "My Server" "A description")", "sv_hostname My Server// a name",
        R"(/* a */ hostname "My Server" /* b; c */)", R"(sv_hostname"My Server")",
        "/* hostname A\nhostname \"B\n*/ hostname My Server\n/*\nhostname C */",
        "/*** a banner\nhostname My Server", R"(seta sv_hostname "My Server)"}) {
    EXPECT_EQ(hostname_after(line), "My Server") << line;
    EXPECT_EQ(log, "") << line;
  }
  EXPECT_EQ(hostname_after(R"(sv_hostname "^1C:\q3\maps\" // "a path")"), R"(^1C:\q3\maps\)");
  EXPECT_EQ(hostname_after("sv_hostname http://a.b//c"), "http://a.b//c");
  EXPECT_EQ(failure_of("set fraglimit 20 s\nsv_maxclients \"12.000000\"\nteamplay 2\necho\nseta sv_hostname"),
            "");
  EXPECT_EQ(std::tie(frag_limit, max_players, teams), std::tuple(20, 12, true));
  EXPECT_EQ(failure_of("frag_limit 30//more\nsv_maxclients -1"), "");
  EXPECT_EQ(std::tie(frag_limit, max_players), std::tuple(30, 12));
  EXPECT_TRUE(log.starts_with("warning: ignored a setting"));
}

TEST_F(AConfig, ASemicolonPartsCommandsWhichRunInOrder) {
  write("inner.cfg", "frag_limit 1; max_players 2");
  EXPECT_EQ(hostname_after(R"(hostname "a;b"; exec inner;frag_limit 3;; // frag_limit 4; frag_limit 5)"),
            "a;b");
  EXPECT_EQ(std::tie(frag_limit, max_players), std::tuple(3, 2));
  EXPECT_EQ(hostname_after("echo starting; set hostname Late"), "Late");
  EXPECT_TRUE(log.starts_with("warning: this line is read as in Quake"));
  EXPECT_NE(failure_of("\nfrag_limit 6; frag_limit x; frag_limit 7").find("a.cfg:2: "), std::string::npos);
  EXPECT_EQ(frag_limit, 6);
  EXPECT_FALSE(console.run("frag_limit 8; frag_limit 9"));
}

TEST_F(AConfig, ALineOfFormat1KeepsItsMeaningAndADoubtfulOneIsWarnedOf) {
  EXPECT_EQ(hostname_after("set hostname a;b\nban x spam; again\necho a; b"), "a;b");
  EXPECT_EQ(log, "");
  for (const std::string text : {"a;", "a;help", "a//b", "/*a"}) {
    EXPECT_EQ(hostname_after("set hostname " + text), text);
    EXPECT_TRUE(log.starts_with("warning: all of this line is one command")) << text;
  }
  EXPECT_EQ(failure_of("ban x spam; teams were unfair"), "");
  EXPECT_EQ(hostname_after("tickback config 1\nset hostname love u\nban x a; frag_limit 5"), "love u");
  EXPECT_EQ(std::ranges::count(log, '\n'), 2);
  EXPECT_EQ(notes, "spam; again|spam; teams were unfair|a; frag_limit 5|");
  EXPECT_EQ(hostname_after("tickback config 1\nfrag_limit 5; hostname \"b\""), "b");
}

TEST_F(AConfig, UnknownNamesGetOneWarningWithoutTheirValues) {
  write("inner.cfg", "sv_lan 0\nbind x \"say hunter2");
  EXPECT_EQ(failure_of("sets Location hunter2\nsv_lan 0\nexec inner.cfg\nvstr d1; wait\nhunter2\n"
                       "sets \"Map pack\" hunter2\nset sv_privatePassword hunter2\nhostname x"),
            "");
  const std::string path = (folder / "a.cfg").string();
  EXPECT_EQ(log, "warning: these unknown settings and commands have no effect file=" + path +
                     " names=\"location sv_lan bind vstr wait " + path + ":5 " + path +
                     ":6 sv_privatepassword\"\n");
  EXPECT_EQ(console.settings().get("location").value(), "hunter2");
  EXPECT_TRUE(failure_of("hunter2\n{ }").ends_with("no line of it is a command"));
}

TEST_F(AConfig, ATypoStopsItButAnotherEnginesNameDoesNot) {
  for (const auto& [line, meant] : {std::pair("set hostnmae x", "hostname"),
                                    {"sv_hostnam x", "sv_hostname"},
                                    {"fraglimt 5", "frag_limit"},
                                    {"taems 1", "teams"},
                                    {"g_pasword x", "g_password"},
                                    {"sv_psswrd x", "sv_password"},
                                    {"bann x", "ban"},
                                    {"exce b.cfg", "exec"},
                                    {"execifexists b.cfg", "exec"},
                                    {"+set teams 1", "set"},
                                    {"password\xC2\xA0x", "password"}})
    EXPECT_TRUE(failure_of(line).ends_with(std::string("did you mean ") + meant + "?")) << line;
  for (const char* name :
       {"minplayers", "sv_minclients", "ui_maxclients", "flaglimit", "bot_fraglimit", "team", "maps",
        "hostname2", "hostport", "g_teams", "tv_password", "ref_password", "spectator_password",
        "sv_forcepassword", "zmq_rcon_password", "g_needpass", "banid", "setmaster"}) {
    EXPECT_EQ(failure_of(std::string(name) + " 1"), "");
    EXPECT_EQ(failure_of("seta " + std::string(name) + " 1"), "");
  }
}

TEST_F(AConfig, WhatWouldLeaveTheServerOpenStopsIt) {
  for (const char* text :
       {"set server_password hunter2", "sv_password=hunter2", "password: hunter2",
        "sm_cvar sv_password hunter2", "g_password \"hunter2", "g_password hunter2-is-far-too-long",
        "g_password hunter2\xE9", "set d1 \"set g_password hunter2; map q3dm1\"\nvstr d1",
        "alias lock \"sv_password hunter2\"\nlock", "filterban 0", "sv_privateClients 8\nsv_maxclients 8",
        "exec missing.cfg"}) {
    const std::string failure = failure_of(text);
    EXPECT_NE(failure, "") << text;
    EXPECT_EQ((failure + log).find("hunter2"), std::string::npos) << text;
  }
  EXPECT_EQ(
      failure_of("set server_password \"\"\nalias lock \"sv_password x\"\nfilterban 1\nsv_privateClients 2"),
      "");
}

TEST_F(AConfig, OneNameForThePasswordDoesNotUndoAnother) {
  EXPECT_EQ(failure_of("g_password hunter2\nsv_password \"\"\nseta password none"), "");
  EXPECT_EQ(password, "hunter2");
  EXPECT_NE(failure_of("g_password a\nsv_password b"), "");
  EXPECT_EQ(failure_of("g_password a\ng_password \"\""), "");
  EXPECT_EQ(password, "");
}

TEST_F(AConfig, AnotherEnginesMapsAndLatin1CostOnlyAWarning) {
  EXPECT_EQ(hostname_after("map q3dm17\nhostname Caf\xE9\nsets Admin Ren\xE9"), "Caf\u00E9");
  EXPECT_NE(log.find("ignored a map"), std::string::npos);
  EXPECT_NE(log.find("read as Latin-1"), std::string::npos);
  for (const char* text : {"map q3dm17", "sv_lan 0\nmap mine.map", "tickback config 1\nsv_lan 0\nmap q3dm17"})
    EXPECT_TRUE(failure_of(text).ends_with("no such map")) << text;
}

}  // namespace
}  // namespace tb
